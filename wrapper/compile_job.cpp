#include "wrapper/compile_job.h"

#include <sys/resource.h>

#include "base/text.h"
#include "wrapper/probe.h"

namespace mlwrap {
namespace {

constexpr size_t kMostDiscardedBytes = 2000;

// Under `ulimit -v`, a compile that just fits must not be pushed over.
bool memory_is_capped() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  });
}

}  // namespace

tl::expected<void, Counter> CompileJob::open() {
  const auto opening = daemon_.ask<protocol::Opening>(
      protocol::Begin{.compiler = compiler_identity(command_, compile_),
                      .source = real_path(compile_.source),
                      .output = real_path(compile_.output),
                      .policy = settings_.policy(),
                      .profile = settings_.text(Setting::profile),
                      .modes = settings_.text(Setting::modes),
                      .model = settings_.text(Setting::model)});
  if (!opening) return tl::make_unexpected(daemon_.trouble());
  if (!opening->error.empty()) {
    complain(opening->error);
    return tl::make_unexpected(Counter::bad_setting);
  }
  opening_ = *opening;
  if (!opening_.support.probed && compile_.language != gcc::Language::assembly) {
    opening_.support = probe(command_, compile_);
    daemon_.tell(Frame::of(opening_.support));
  }
  return {};
}

Means CompileJob::means() const {
  const bool cheap = settings_.enabled(Setting::cheap_process) && !memory_is_capped();
  const protocol::CompilerSupport& support = opening_.support;
  return {.plugin = support.plugin && compile_.suits_plugin,
          .cheap_flags =
              support.cheap_flags && compile_.suits_plugin && settings_.policy() == Policy::fast,
          .preload = cheap && support.preload,
          .heap_percent = cheap ? opening_.heap_percent : 0};
}

Result<Attempt> CompileJob::attempt() { return attempt_compile(command_, means(), daemon_); }

void CompileJob::record(const Attempt& attempt, bool retried) {
  Ending ending = means().plugin ? Ending::compiled : Ending::no_plugin;
  if (attempt.finished.status() != 0) ending = Ending::failed;
  if (retried) ending = Ending::retried;
  const auto done = daemon_.ask<protocol::Done>(protocol::Finish{
      .ending = ending,
      .late_message = attempt.late_message(),
      .discarded_messages = retried ? attempt.late_text().substr(0, kMostDiscardedBytes) : "",
      .wall_us = attempt.wall_us,
      .outcome = attempt.outcome.value_or(UnitOutcome{})});
  counters_.add(Counter::misses);
  counters_.add(Counter::compile_us, attempt.wall_us);
  if (ending == Ending::failed) counters_.add(Counter::failed);
  if (retried || ending == Ending::failed) return;
  if (done) counters_.add(Counter::saved_us, done->saved_us);
  count(attempt);
}

void CompileJob::count(const Attempt& attempt) {
  for (const FunctionOutcome& function : attempt.outcome.value_or(UnitOutcome{}).functions) {
    counters_.add(Counter::functions);
    if (function.refused_a_pass) counters_.add(Counter::functions_tuned);
    if (function.guards != 0) counters_.add(Counter::functions_guarded);
  }
  if (!may_skip_passes(settings_.policy())) return;
  if (means().cheap_flags) counters_.add(Counter::rewritten);
  if (attempt.tuned()) {
    counters_.add(Counter::tuned);
  } else if (attempt.lost_daemon) {
    counters_.add(Counter::daemon_lost);
  } else if (opening_.remembered) {
    counters_.add(Counter::remembered);
  } else if (compile_.suits_plugin && !opening_.support.plugin) {
    counters_.add(Counter::no_plugin);
  } else {
    counters_.add(Counter::nothing_to_skip);
  }
}

}  // namespace mlwrap
