#include <sys/mman.h>
#include <sys/timerfd.h>

#include "base/installation.h"
#include "integrations/run/programs.h"
#include "wrapper/commands/commands.h"
#include "wrapper/commands/status_line.h"

namespace mlwrap::commands {
namespace {

constexpr timespec kRedrawEvery{0, 200'000'000};

std::string duration_of(uint64_t us) {
  const uint64_t seconds = us / 1'000'000;
  return seconds < 60 ? std::format("{:.1f} s", static_cast<double>(us) / 1e6)
                      : std::format("{} min {} s", seconds / 60, seconds % 60);
}

std::string account_of(const Counters& tally, const Stopwatch& watch) {
  const auto counted = [](uint64_t count, const char* one, const char* many) {
    return std::format("{} {}", count, count == 1 ? one : many);
  };
  return std::format("{} and {} ({} tuned) in {}; about {} of compiling saved",
                     counted(tally.get(Counter::hits), "hit", "hits"),
                     counted(tally.get(Counter::misses), "miss", "misses"),
                     tally.get(Counter::tuned), duration_of(watch.elapsed_us()),
                     duration_of(tally.get(Counter::saved_us)));
}

// Links and probes are passed through in every build.
void summarise(const Counters& tally, const Stopwatch& watch) {
  complain(account_of(tally, watch));
  for (const CounterRow& row : kCounters) {
    const bool is_trouble = row.id == Counter::no_plugin ||
                            (row.id >= Counter::bad_setting && row.id <= Counter::no_resources);
    if (is_trouble && tally.get(row.id) > 0)
      complain(
          std::format("{}, in {} of the calls; see `mlwrap doctor`", row.help, tally.get(row.id)));
  }
}

}  // namespace

Result<int> run_build(const RunBuildOptions& options, const Arguments& words) {
  if (words.empty()) return failure("give a build after --, as in: mlwrap run -- make -j8");
  Command command = Command::of(words);
  auto context = Context::open();
  if (!context) complain(context.error() + "; the build runs without mlwrap");
  if (!context || context->settings.enabled(Setting::disable)) become(command);

  // The library sees only what the build starts.
  interception::Path found;
  const auto treatment = interception::treatment_for(words[0].c_str(), true, found);
  if (treatment == interception::Treatment::wrap)
    command = Command{own_program(), {"mlwrap"}}.with(words);
  if (treatment == interception::Treatment::follow) {
    command.preload(preloadable(interception::kLibraryFile));
    // For a program that is started in a way which the library does not see.
    command.environment.push_back("ASAN_OPTIONS=verify_asan_link_order=0:" +
                                  environment_value("ASAN_OPTIONS"));
  }
  const Descriptor memory(memfd_create(Counters::kTallyVariable, MFD_CLOEXEC));
  const std::string tally_path = std::format("/proc/{}/fd/{}", getpid(), memory.get());
  const Counters tally(tally_path);
  // A build may change folders, and a relative path would then mean other state.
  for (const SettingRow& row : kSettings) {
    const auto& [text, origin] = context->settings[row.id];
    if (row.kind == ValueKind::path && origin.starts_with("MLWRAP_"))
      command.environment.push_back(origin + "=" + text);
  }
  command.environment.push_back(std::string(Counters::kTallyVariable) + "=" + tally_path);

  const uint64_t start_us = unix_us();
  const Stopwatch watch;
  const Descriptor clock(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
  const itimerspec ticks{kRedrawEvery, kRedrawEvery};
  if (!options.quiet && isatty(STDERR_FILENO) != 0)
    timerfd_settime(clock.get(), 0, &ticks, nullptr);
  StatusLine status;
  const auto redraw = [&](const Finished&) {
    status.show(" mlwrap: " + account_of(tally, watch) + " ");
    uint64_t count = 0;
    return read(clock.get(), &count, sizeof count) > 0;
  };
  const auto finished = run(
      command,
      {.capture = false, .watched = clock.get(), .on_readable = redraw, .defers_to_child = true});
  status.clear();
  if (!finished) return failure(finished.error());
  // The build may have named a remote of its own.
  if (finished->status() <= 128 &&
      tally.get(Counter::misses) + tally.get(Counter::slice_hits) > 0) {
    const auto done =
        DaemonClient(context->folder, std::nullopt).ask<protocol::Done>(protocol::FinishUploads{});
    if (done && done->unstored && !options.quiet)
      complain("not all was uploaded to " + done->unstored.detail);
  }
  if (!options.quiet) summarise(tally, watch);
  if (!options.report.empty()) {
    const auto written = write_report(*context, {.page = options.report}, start_us);
    if (!written) complain(written.error());
  }
  context->one_shot.end(finished->status() > 128);
  end_like(*finished);
}

}  // namespace mlwrap::commands
