#include "wrapper/tuning/lab.h"

#include <cmath>
#include <format>
#include <ranges>

#include "base/files.h"
#include "predictor/pins.h"

namespace mlwrap::tuning {
namespace {

using namespace std::chrono_literals;

// How far the plain runs differ is the noise of the measure.
constexpr int kPlainCounts = 2;
constexpr int kPlainTimings = 5;
constexpr int kSlowestFactor = 10;
constexpr auto kLeastLimit = 10s;
// Enough samples to time a function that has a tenth of them to about 5%.
constexpr std::chrono::duration<double> kTimedRun = 500ms;

std::unexpected<std::string> plain_failure(const std::string& what, const Finished& finished) {
  constexpr size_t kShownBytes = 2000;
  const std::string& text = finished.err.empty() ? finished.out : finished.err;
  return failure("with every pass, the " + what + " command ends with status " +
                 std::to_string(finished.status()) + "\n" +
                 text.substr(text.size() - std::min(text.size(), kShownBytes)));
}

}  // namespace

Lab::Lab(Recipe recipe, std::string folder, StateFolder state)
    : recipe_(std::move(recipe)),
      folder_(std::move(folder)),
      project_(recipe_.build, std::move(state)) {}

Result<std::vector<Trial>> Lab::establish() {
  const auto built = check_tools(recipe_.measure, folder_ + "/counts").and_then([&] {
    return build({}, recipe_.trees);
  });
  if (!built) return failure(built.error());
  if (built->status() != 0) return plain_failure("build", *built);
  const std::vector<CompileRecord> units = project_.units();
  if (std::ranges::all_of(units, [](const auto& unit) { return unit.decisions.empty(); })) {
    return failure(
        "the build command compiled no function through mlwrap's plugin. Clean the project "
        "first, and let it compile each source with -c and CC=\"mlwrap gcc\"");
  }
  std::vector<Trial> runs;
  while (std::ssize(runs) < (recipe_.measure == Measure::time ? kPlainTimings : kPlainCounts)) {
    auto reading = run_workload(recipe_.run, recipe_.measure, folder_ + "/counts", std::nullopt);
    if (!reading) return failure(reading.error());
    if (reading->finished.status() != 0) return plain_failure("run", reading->finished);
    if (!runs.empty() && recipe_.compares_output && reading->finished.out != right_output_) {
      return failure(
          "two runs of one build print different things. Filter the output, or pass "
          "--status-only if the run command checks its own results");
    }
    right_output_ = std::move(reading->finished.out);
    limit_ =
        std::chrono::ceil<std::chrono::seconds>(reading->duration * kSlowestFactor) + kLeastLimit;
    runs.push_back(
        {true, std::move(reading->costs), runs.empty() ? units : std::vector<CompileRecord>()});
  }
  return runs;
}

Result<Finished> Lab::build(const Assignment& assignment, const std::string& trees) {
  const std::string modes = folder_ + "/trial";
  remove_tree(modes);
  PinnedGroups groups;
  groups.set_default(assignment.rest);
  for (const auto& [pattern, mode] : assignment.pins) groups.add("trial", mode, pattern);
  return groups.write(modes)
      .and_then([&] { return Pins::read(modes); })
      .and_then([&](const Pins& pins) {
        return project_.build(
            {"MLWRAP_POLICY=balanced", assignment.watched ? "MLWRAP_SAMPLE=1" : "MLWRAP_SAMPLE=0",
             "MLWRAP_MODES=" + modes, "MLWRAP_TREES=" + trees},
            &pins);
      });
}

Result<Trial> Lab::try_modes(const Assignment& assignment) {
  return run_after(build(assignment), recipe_.measure);
}

Result<Trial> Lab::time_modes(const Assignment& assignment) {
  const auto built = build(assignment);
  if (repeats_ == 0) {
    const auto once = run_workload(recipe_.run, Measure::nothing, folder_ + "/counts", limit_);
    if (!once) return failure(once.error());
    repeats_ = static_cast<size_t>(std::ceil(kTimedRun / once->duration));
  }
  return run_after(built, Measure::time, repeats_);
}

Result<Trial> Lab::try_settings(const Arguments& settings) {
  return run_after(project_.build(settings, nullptr), recipe_.measure);
}

Result<Trial> Lab::run_after(const Result<Finished>& built, Measure measure, size_t repeats) {
  if (!built) return failure(built.error());
  Trial trial{.right = false, .costs = {}, .units = project_.units()};
  if (built->status() != 0) return trial;
  const std::string script =
      repeats == 1
          ? recipe_.run
          : std::format("for _ in $(seq {}); do (\n{}\n) || exit; done", repeats, recipe_.run);
  return run_workload(script, measure, folder_ + "/counts", limit_).transform([&](Reading reading) {
    auto right_output =
        std::views::repeat(std::string_view(right_output_), repeats) | std::views::join;
    trial.right =
        reading.finished.status() == 0 &&
        (!recipe_.compares_output || std::ranges::equal(reading.finished.out, right_output));
    trial.costs = std::move(reading.costs);
    return std::move(trial);
  });
}

}  // namespace mlwrap::tuning
