#include "wrapper/slicing/finder.h"

#include <sys/mman.h>

#include "base/installation.h"
#include "base/text.h"
#include "cache/observations.h"

namespace mlwrap {
namespace {

constexpr size_t kProbeTraceBytes = size_t{1} << 20;

// A source for a probe, which leaves nothing on any disk.
struct ProbeSource {
  explicit ProbeSource(const std::string& text)
      : memory(inheritable_copy(Descriptor(memfd_create("mlwrap-probe", MFD_CLOEXEC)))),
        path("/proc/self/fd/" + std::to_string(memory.get())) {
    write_all(memory.get(), text);
  }

  Descriptor memory;
  std::string path;
};

}  // namespace

SliceFinder::SliceFinder(const Command& command, const cache::Call& call,
                         const gcc::SliceOptions& options, const StateFolder& folder,
                         DaemonClient& daemon, std::optional<uint64_t> limit)
    : command_(command),
      call_(call),
      options_(options),
      daemon_(daemon),
      limit_(limit),
      shelf_(folder) {}

Result<Finished> SliceFinder::run_probe(const Command& probe) {
  const Stopwatch watch;
  auto finished = run(probe);
  probing_us_ += watch.elapsed_us();
  return finished;
}

// The probe is traced like a compile, so its answer goes stale by the same rules.
protocol::Recalled SliceFinder::facts() {
  protocol::Recall request{.call = call_};
  request.call.roots = {};
  request.call.words = options_.probing;
  request.call.words.push_back(call_.words[0]);
  for (const std::string& word : call_.words) {
    if (word.starts_with("-m") && contains(word, "=native")) request.call.words.push_back(word);
  }
  auto recalled = daemon_.ask<protocol::Recalled>(request);
  if (!recalled || !recalled->identity.empty() || !limit_)
    return recalled.value_or(protocol::Recalled{});

  const ProbeSource source(gcc::facts_source());
  Command probe = command_.with(options_.probing, {"-x", "c", source.path});
  probe.arguments.append_range(gcc::kFactsOptions);
  probe.environment.emplace_back("LC_ALL=C");
  const cache::Trace trace(kProbeTraceBytes);
  trace.attach(probe);
  const auto finished = run_probe(probe);
  std::vector<cache::Event> events = trace.events();
  const auto own = [&](const cache::Event& event) { return event.name.starts_with(source.path); };
  const bool traced = std::erase_if(events, own) > 0;
  auto observed = cache::observe(events, request.call);
  if (!finished || !traced || !observed) return {};
  // A script may treat each source differently.
  const auto facts = observed->ran_a_script ? std::nullopt : gcc::read_facts(*finished, options_);
  return daemon_
      .ask<protocol::Recalled>(protocol::Memorise{.call = std::move(request.call),
                                                  .observations = std::move(observed->inputs),
                                                  .bytes = facts ? wire::encode(*facts) : "",
                                                  .max_bytes = *limit_})
      .value_or(protocol::Recalled{});
}

Arguments SliceFinder::answers(const Arguments& questions) {
  std::string text;
  for (const std::string& question : questions) text += question + "\n";
  const ProbeSource source(text);
  const auto finished =
      run_probe(command_.with(options_.probing, {"-E", "-P", "-w", "-x", "c", source.path}));
  if (!finished || finished->wait_status != 0) return {};
  const auto words = words_of(finished->out);
  return {words.begin(), words.end()};
}

Result<std::unique_ptr<slicer::Slice>> SliceFinder::find(Policy policy) {
  const protocol::Recalled recalled = facts();
  auto known = wire::decode<slicer::CompilerFacts>(recalled.bytes);
  if (!known) return failure("the compiler is not a GCC whose preprocessor is known");
  slicer::Request request = options_.request;
  request.facts = std::move(*known);
  request.setup = slicer::hash_of(wire::encode(std::string(kVersion), recalled.identity,
                                               options_.family, request.facts.predefined));
  request.needs_everything = policy == Policy::exact;
  request.abstract_path = [this](const std::string& path) { return call_.roots.abstract(path); };
  request.ask = [this](const Arguments& questions) { return answers(questions); };
  return slicer::Slice::find(std::move(request), shelf_);
}

void SliceFinder::shelve(const slicer::Slice& slice, std::vector<slicer::Hash> vetted) {
  if (!limit_) return;
  const protocol::Shelve work{std::move(vetted), slice.new_records()};
  if (!work.vetted.empty() || !work.records.empty()) daemon_.ask<protocol::Done>(work);
}

}  // namespace mlwrap
