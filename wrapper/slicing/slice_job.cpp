#include "wrapper/slicing/slice_job.h"

#include <unordered_set>

#include "base/cpu_time.h"
#include "base/digest.h"
#include "base/text.h"
#include "cache/dependency_file.h"
#include "cache/observations.h"

namespace mlwrap {
namespace {

// The slicer takes longer on a larger one, such as a generated table.
constexpr uint64_t kUsualSourceBytes = 100'000;

uint64_t header_bytes(const std::vector<cache::Event>& events) {
  uint64_t sum = 0;
  for (const cache::Event& event : events) {
    if (event.act == cache::Act::read && event.name.ends_with(".h")) sum += event.stamp.size;
  }
  return sum;
}

// As by a copy of g++ under another name.
bool was_read_as_cxx(const std::vector<cache::Event>& events) {
  return std::ranges::any_of(
      events, [](const cache::Event& event) { return event.name.ends_with("/cc1plus"); });
}

}  // namespace

SliceJob::SliceJob(const Command& command, gcc::SliceOptions options, const protocol::Begin& begin,
                   const cache::Destinations& destinations, const StateFolder& folder,
                   DaemonClient& daemon, bool always)
    : command_(command),
      options_(std::move(options)),
      begin_(begin),
      destinations_(destinations),
      folder_(folder),
      daemon_(daemon) {
  advice_ = daemon
                .ask<protocol::SliceAdvice>(
                    protocol::AskAboutSlice{digest_of(wire::encode(options_.family))})
                .value_or(protocol::SliceAdvice{});
  if (advice_.spoiled) {
    record_.refusal = "a compile of its slice could not be trusted before";
  } else if (always || advice_.pays) {
    find();
  } else {
    record_.refusal = "it is not known to pay";
  }
}

void SliceJob::find() {
  const Stopwatch watch;
  finder_.emplace(command_, begin_.call, options_, folder_, daemon_,
                  begin_.stores ? std::optional(begin_.max_bytes) : std::nullopt);
  auto found = finder_->find(begin_.policy);
  if (!found) {
    record_.refusal = found.error();
    return;
  }
  slice_ = std::move(*found);
  const auto [whole, needed, compiled] =
      std::array{slice_->whole_size(), slice_->needed_size(), slice_->compiled_size()};
  record_.passages = {whole.passages, needed.passages, compiled.passages};
  record_.tokens = {whole.tokens, needed.tokens, compiled.tokens};
  record_.tokens_recalled = slice_->tokens_recalled();
  record_.manifest = slice_->manifest();
  record_.finding_us = watch.elapsed_us() - finder_->probing_us();
}

std::string SliceJob::key() const {
  return digest_of(wire::encode(gcc::words_for_slice_key(begin_.call.words), slice_->key()));
}

protocol::SliceFound SliceJob::look_up() {
  if (!slice_ || begin_.no_look_up) return {};
  auto found = daemon_.ask<protocol::SliceFound>(protocol::FindSlice{key()})
                   .value_or(protocol::SliceFound{});
  if (found.link.entry.empty() && !advice_.manifest.empty())
    changes_ = slice_->changes_since(advice_.manifest);
  return found;
}

std::optional<std::string> SliceJob::dependency_text() const {
  if (destinations_.dependency_file.empty()) return "";
  Arguments paths;
  for (const auto [path, system] : slice_->dependencies()) {
    if (!system || options_.lists_system_headers) paths.emplace_back(path);
  }
  return cache::dependencies_on(paths, destinations_.dependency_target, options_.phony_targets);
}

bool SliceJob::adopt(cache::Outputs& outputs, const protocol::SliceFound& found) {
  auto dependencies = dependency_text();
  // No slice's result has side files, but a remote might link to one that does.
  if (!dependencies || !outputs.side_files.empty() ||
      slice_->fingerprint_of_named_files(outputs.err) != found.link.named_files)
    return false;
  if (const auto pages = slice_->pages_to_vet(outputs.err); !pages.empty()) {
    Command check = command_.with(options_.checking, {"-fsyntax-only"});
    const slicer::Overlay overlay(pages);
    overlay.attach(check);
    const auto finished = run(check);
    if (!finished || finished->wait_status != 0 || !finished->err.empty() ||
        !overlay.was_read_as_planned()) {
      return false;
    }
  }
  outputs.dependencies = std::move(*dependencies);
  outputs.dependency_target = destinations_.dependency_target;
  outputs.roots = begin_.call.roots;
  return true;
}

std::vector<slicer::Page> SliceJob::pages() const {
  if (!slice_ || advice_.failed || begin_.policy == Policy::exact) return {};
  return slice_->pages_to_compile();
}

void SliceJob::conclude(const Attempt& result, bool doubted) {
  record_.compiled = result.sliced;
  const auto events = result.trace ? result.trace->events() : std::vector<cache::Event>();
  record_.spoiled =
      doubted || was_read_as_cxx(events) || gcc::may_depend_on_whole_unit(result.finished.err);
  if (record_.spoiled) {
    slice_.reset();
  } else if (!finder_ && !advice_.spoiled && result.trace) {
    record_.header_bytes = header_bytes(events);
    const uint64_t source_bytes = stamp_of(begin_.source).value_or(Stamp{}).size;
    const bool took_long = cpu_us(RUSAGE_CHILDREN) / (1 + (source_bytes / kUsualSourceBytes)) >=
                           advice_.least_compile_us;
    if (record_.header_bytes >= advice_.least_header_bytes ||
        (record_.header_bytes > 0 && took_long))
      find();
  }
}

void SliceJob::add_inputs(std::vector<cache::Event>& events) const {
  using cache::Act;
  if (!slice_) return;
  for (const auto& [path, stamp, resolved] : slice_->lookups()) {
    const Act act = stamp.mode == 0 ? Act::missed : stamp.regular() ? Act::read : Act::found;
    events.push_back({resolved ? Act::resolved : act, path, stamp});
  }
}

// The key stands for what the preprocessor read. All else remains an input, even a header that
// the assembler read too.
protocol::SliceReport SliceJob::report(const Attempt* result, const cache::Harvest& harvest) const {
  protocol::SliceReport report{.record = record_, .changes = changes_};
  const auto outputs =
      slice_ && result != nullptr ? wire::decode<cache::Outputs>(harvest.outputs) : std::nullopt;
  if (!outputs || !outputs->side_files.empty() || !outputs->out.empty() ||
      outputs->dependencies != dependency_text())
    return report;
  std::unordered_set<std::string_view> covered;
  for (const slicer::Lookup& lookup : slice_->lookups()) covered.insert(lookup.path);
  std::vector<cache::Event> events = result->trace->events();
  std::erase_if(events, [&](const cache::Event& event) {
    return (event.by_front_end || event.act == cache::Act::resolved) &&
           covered.contains(event.name);
  });
  if (auto observed = cache::observe(events, begin_.call)) {
    report.key = key();
    report.named_files = slice_->fingerprint_of_named_files(outputs->err);
    report.observations = std::move(observed->inputs);
    report.observations.push_back({cache::InputKind::contents, command_.program,
                                   stamp_of(command_.program).value_or(Stamp{})});
  }
  return report;
}

void SliceJob::shelve(std::optional<std::string_view> messages) {
  if (slice_)
    finder_->shelve(*slice_,
                    messages ? slice_->newly_vetted(*messages) : std::vector<slicer::Hash>());
}

}  // namespace mlwrap
