#include "wrapper/compile_job.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include "base/text.h"
#include "cache/layout.h"
#include "cache/restore.h"
#include "predictor/generated/tree_file.h"
#include "wrapper/farm/dispatch.h"
#include "wrapper/opening.h"

namespace mlwrap {
namespace {

constexpr size_t kMostDiscardedBytes = 2000;
// What a compile under `ulimit` can spare.
constexpr size_t kSmallTraceBytes = size_t{1} << 20;

// Under `ulimit -v`, a compile that just fits must not be pushed over.
bool memory_is_capped() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  });
}

}  // namespace

CompileJob::CompileJob(const Command& command, const gcc::Compile& compile,
                       const std::string& source, const Settings& settings,
                       const StateFolder& folder, Counters& counters)
    : command_(command),
      compile_(compile),
      settings_(settings),
      folder_(folder),
      counters_(counters),
      begin_(begin_for(command, compile, settings)),
      daemon_(folder, settings.number(Setting::idle_seconds)) {
  auto [call, destinations, leads] = gcc::describe_for_cache(command, compile);
  destinations_ = std::move(destinations);
  leads_ = std::move(leads);
  const bool cached = settings.enabled(Setting::cache);
  begin_.source = source;
  begin_.call = std::move(call);
  begin_.depends_on.assign_range(leads_.depends_on);
  begin_.stores = cached && !settings.enabled(Setting::read_only);
  if (cached) begin_.remote = remote::Address::of(settings);
  if (compile.family == Family::xl) prepare_for_xl();
  if (!cached || settings.enabled(Setting::recache)) {
    begin_.no_look_up = {Counter::not_looked_up, cached ? "recache is on" : "the cache is off"};
  } else if (!settings.text(Setting::trees).empty()) {
    begin_.no_look_up = {Counter::not_looked_up, "its trees are wanted"};
  }
}

// XL gives no labels to learn from, and takes no extras from the model.
void CompileJob::prepare_for_xl() {
  const std::string& hmod_option = settings_.text(Setting::hmod_option);
  xl_.emplace(command_, compile_, hmod_option);
  begin_.sample = 0;
  begin_.extras = "never";
  // -qarch=auto, which -O4 or the configuration may imply, compiles for this processor.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives an address.
  const auto* processor = reinterpret_cast<const char*>(getauxval(AT_PLATFORM));
  begin_.call.words.insert(begin_.call.words.end(),
                           {processor != nullptr ? processor : "", hmod_option});
}

std::expected<std::optional<Finished>, Counter> CompileJob::look_up() {
  auto opened = open();
  if (opened && !opening_.hit.empty()) {
    auto restored = restore();
    if (restored) return std::move(*restored);
    begin_.no_look_up = restored.error();
    opened = open();
  }
  if (!opened) return std::unexpected(opened.error());
  return std::nullopt;
}

std::expected<void, Counter> CompileJob::open() {
  return open_with(daemon_, begin_, command_, compile_, settings_)
      .transform([&](protocol::Opening opening) { opening_ = std::move(opening); });
}

std::optional<cache::Outputs> CompileJob::outputs_of(const std::string& entry) const {
  return cache::read_as<cache::Outputs>(
      cache::entry_path(folder_.short_path(StateFolder::kEntries), entry), cache::Part::outputs);
}

Finished CompileJob::count_hit(cache::Outputs outputs, uint64_t saved_us) {
  counters_.add(Counter::hits);
  counters_.add(Counter::saved_us, saved_us);
  return {.out = std::move(outputs.out), .err = std::move(outputs.err)};
}

std::expected<Finished, Cause> CompileJob::restore() {
  auto outputs = outputs_of(opening_.hit);
  if (!outputs) return std::unexpected(Cause{Counter::entry_gone, "it is damaged"});
  if (!cache::restore(*outputs, begin_.call.roots, destinations_)) {
    return std::unexpected(
        Cause{Counter::not_looked_up, "an output is a link, or cannot be written"});
  }
  return count_hit(std::move(*outputs), opening_.saved_us);
}

std::optional<Finished> CompileJob::look_up_slice() {
  const std::string& setting = settings_.text(Setting::slice);
  auto options = [&]() -> Result<gcc::SliceOptions> {
    if (setting == "never" || !settings_.enabled(Setting::cache))
      return failure("the settings forbid it");
    if (memory_is_capped()) return failure("its memory is limited, as by ulimit -v");
    if (!opening_.support.tracer) return failure("the compiler cannot take mlwrap's libraries");
    return gcc::slice_options(compile_);
  }();
  if (!options) {
    not_sliced_ = options.error();
    return std::nullopt;
  }
  slicing_.emplace(command_, std::move(*options), begin_, destinations_, folder_, daemon_,
                   setting == "always");
  const protocol::SliceFound found = slicing_->look_up();
  auto outputs = found.link.entry.empty() ? std::nullopt : outputs_of(found.link.entry);
  if (!outputs || !slicing_->adopt(*outputs, found) ||
      !cache::restore(*outputs, begin_.call.roots, destinations_)) {
    return std::nullopt;
  }
  std::vector<cache::Event> events;
  slicing_->add_inputs(events);
  leads_.quoted_paths.emplace();
  daemon_.ask<protocol::Done>(protocol::Reuse{
      cache::harvest(events, *outputs, begin_.call, leads_).value_or(cache::Harvest{})});
  slicing_->shelve(outputs->err);
  counters_.add(Counter::slice_hits);
  return count_hit(std::move(*outputs), found.saved_us);
}

size_t CompileJob::trace_room() const {
  if (!opening_.support.tracer) return 0;
  return memory_is_capped() || !may_grow_to(kTraceBytes) ? kSmallTraceBytes : kTraceBytes;
}

Means CompileJob::means() const {
  const bool cheap = settings_.enabled(Setting::cheap_process) && !memory_is_capped();
  const protocol::CompilerSupport& support = opening_.support;
  const bool trees = !settings_.text(Setting::trees).empty();
  // Under `exact` its only other use is to tell whether another checkout can share the result.
  const bool useful =
      trees || settings_.policy() != Policy::exact || !begin_.call.roots.folders.empty();
  return {.plugin = compile_.suits_plugin && useful ? support.plugin : "",
          .cheap_flags =
              support.cheap_flags && compile_.suits_plugin && settings_.policy() == Policy::fast,
          .preload = cheap && support.preload,
          .trees = trees,
          .trace_bytes = begin_.stores ? trace_room() : 0};
}

std::optional<Attempt> CompileJob::attempt_elsewhere(const std::vector<slicer::Page>& pages) {
  const std::string& prefix = settings_.text(Setting::prefix_command);
  if (prefix.empty()) return std::nullopt;
  Means wanted = means();
  wanted.trace_bytes = trace_room();
  auto made =
      farm::Dispatch{prefix, command_, compile_, begin_, opening_, destinations_, daemon_}.attempt(
          wanted, pages);
  const bool elsewhere = made && made->ran_elsewhere;
  counters_.add(elsewhere ? Counter::distributed : Counter::not_distributed);
  if (!elsewhere) kept_here_ = made ? "the prefix command ran it here" : made.error().reason;
  farming_ = made ? protocol::Farming::done : made.error().report;
  return made ? std::optional(std::move(*made)) : std::nullopt;
}

Result<Attempt> CompileJob::attempt() {
  if (xl_ && may_skip_passes(settings_.policy())) return xl_->attempt(means(), daemon_);
  const auto pages = slicing_ ? slicing_->pages() : std::vector<slicer::Page>();
  if (auto farmed = attempt_elsewhere(pages)) return std::move(*farmed);
  Means all = means();
  if (compile_.language == gcc::Language::cxx && compile_.family == Family::gcc && !all.trees) {
    prefix_.emplace(
        PrefixJob::Call{command_, compile_, begin_, destinations_, folder_, daemon_, counters_});
    if (auto made = prefix_->attempt(all, settings_.text(Setting::precompile)))
      return std::move(*made);
  }
  std::optional<slicer::Overlay> overlay;
  if (!pages.empty()) all.overlay = &overlay.emplace(pages);
  auto made = attempt_compile(command_, all, daemon_.relay());
  if (made && all.trees && made->finished.status() == 0) {
    const auto saved =
        save_trees(settings_.text(Setting::trees), begin_.source, begin_.output, made->trees);
    if (!saved) complain(saved.error());
  }
  return made;
}

Result<Attempt> CompileJob::attempt_plainly() {
  return attempt_compile(command_, {.trace_bytes = means().trace_bytes}, daemon_.relay());
}

void CompileJob::gather(const Attempt& attempt, const Attempt& kept, protocol::Finish& report) {
  if (!begin_.stores || kept.finished.status() != 0 || attempt.lost_daemon) return;
  leads_.quoted_paths = attempt.quoted_paths;
  auto events = kept.trace ? kept.trace->events() : std::vector<cache::Event>();
  if (slicing_ && !events.empty()) slicing_->add_inputs(events);
  if (xl_) xl_->sift(events);
  if (kept.precompiled && !events.empty()) prefix_->amend(events, leads_);
  auto harvest = kept.outputs ? cache::harvest(events, *kept.outputs, begin_.call, leads_)
                              : cache::harvest(std::move(events), kept.finished, begin_.call,
                                               destinations_, leads_);
  if (harvest) {
    report.harvest = std::move(*harvest);
  } else {
    report.unstored = harvest.error();
  }
}

void CompileJob::record(const Attempt& attempt, std::optional<Counter> doubt,
                        const Attempt* retry) {
  const Attempt* result = doubt ? retry : &attempt;
  const bool succeeded = result != nullptr && result->finished.status() == 0;
  const bool retried = doubt.has_value();
  const bool could_have_modes = !means().plugin.empty() || attempt.outcome;
  Ending ending = could_have_modes || settings_.policy() == Policy::exact ? Ending::compiled
                                                                          : Ending::no_plugin;
  if (retried) ending = Ending::retried;
  if (result != nullptr && !succeeded) ending = Ending::failed;
  protocol::Finish report{
      .ending = ending,
      .late_message = attempt.late_message(),
      .discarded_messages = retried ? attempt.late_text().substr(0, kMostDiscardedBytes) : "",
      .wall_us = attempt.wall_us,
      .outcome = attempt.outcome.value_or(UnitOutcome{})};
  report.slice.record.refusal = not_sliced_;
  report.kept_here = kept_here_;
  report.farming = farming_;
  report.quiet = succeeded && result->finished.err.empty();
  if (slicing_ && succeeded) slicing_->conclude(*result, doubt == Counter::slice_failure);
  if (result != nullptr) gather(attempt, *result, report);
  if (prefix_) report.prefix = prefix_->report(result);
  if (slicing_) report.slice = slicing_->report(result, report.harvest);
  const auto done = daemon_.ask<protocol::Done>(report);
  if (slicing_) {
    // Only then is it sure that GCC and the slicer read the same files.
    const bool stored = done && !done->unstored && !report.harvest.outputs.empty();
    slicing_->shelve(stored ? std::optional<std::string_view>(result->finished.err) : std::nullopt);
  }
  if (prefix_ && succeeded) prefix_->make_later(means());
  if (done && done->miss) counters_.add(done->miss.reason);
  if (done && done->unstored) counters_.add(done->unstored.reason);
  counters_.add(Counter::misses);
  counters_.add(Counter::compile_us, attempt.wall_us);
  if (ending == Ending::failed) counters_.add(Counter::failed);
  if (retried || ending == Ending::failed) return;
  if (done) counters_.add(Counter::saved_us, done->saved_us);
  count(attempt);
}

void CompileJob::count(const Attempt& attempt) {
  if (attempt.precompiled) counters_.add(Counter::precompiled);
  if (attempt.sliced) counters_.add(Counter::sliced);
  count_functions(attempt, counters_);
  if (!may_skip_passes(settings_.policy())) return;
  if (means().cheap_flags) counters_.add(Counter::rewritten);
  if (attempt.tuned()) {
    counters_.add(Counter::tuned);
  } else if (attempt.lost_daemon) {
    counters_.add(Counter::daemon_lost);
  } else if (opening_.remembered) {
    counters_.add(Counter::remembered);
  } else if (compile_.suits_plugin && opening_.support.plugin.empty() && !xl_) {
    counters_.add(Counter::no_plugin);
  } else {
    counters_.add(Counter::nothing_to_skip);
  }
}

}  // namespace mlwrap
