// `mlwrap tune --bisect`
#include "predictor/bisect.h"

#include <print>

#include "predictor/pins.h"
#include "wrapper/commands/tuning.h"

namespace mlwrap::commands {
namespace {

Result<> write_cures(const Workshop& workshop, const std::vector<Cure>& cures) {
  PinnedGroups groups;
  // The time tells these from the cures of an earlier bisection.
  const std::string name = std::format("cure-{}", unix_us() / 1000);
  for (const Cure& cure : cures) groups.add(name, cure.mode, cure.pattern);
  return workshop.install_modes(groups);
}

void print_cure(const Cure& cure) {
  std::print("{}: {} needs", cure.source, readable_name(cure.symbol));
  for (const Step& step : cure.steps) std::print(" {}", step.name());
  std::println("{}", cure.mode == kFullMode ? ", and is given every pass" : "");
}

}  // namespace

Result<> bisect_project(const Workshop& workshop) {
  const Trial& plain = workshop.plain_runs.front();
  const auto most_cost = workshop.options.slower_percent.transform([&](double percent) {
    return std::ranges::max(workshop.plain_runs | std::views::transform(&Trial::total)) *
           (1 + (percent / 100));
  });
  const auto is_good = [&](const Trial& trial) {
    return trial.right && trial.total() <= most_cost.value_or(trial.total());
  };

  workshop.progress.show("building and running with your settings");
  const auto suspect = workshop.lab.try_settings({workshop.model_setting});
  if (!suspect) return failure(suspect.error());
  if (is_good(*suspect))
    return failure(
        "with your settings the run is as good as with every pass, so there is nothing to find");
  size_t trials = 0;
  const auto cures = bisect(plain, *suspect, most_cost, [&](const Assignment& assignment) {
    workshop.progress.show(std::format("bisecting, trial {}", ++trials));
    return workshop.lab.try_modes(assignment);
  });
  if (!cures) return failure(cures.error());
  if (cures->empty())
    return failure("the same modes did not go wrong a second time, so the runs do not repeat");

  workshop.progress.show("building with the cure");
  const std::string modes = workshop.modes_folder();
  const auto cured = write_cures(workshop, *cures).and_then([&] {
    return workshop.lab.try_settings({workshop.model_setting, "MLWRAP_MODES=" + modes});
  });
  if (!cured) return failure(cured.error());
  workshop.progress.clear();
  std::ranges::for_each(*cures, print_cure);
  if (!is_good(*cured))
    return failure("the run is still not good with " + modes + ", so the runs do not repeat");
  std::println(
      "\nThe run is good with these pins. Use them with:  mlwrap config --project modes={}", modes);
  return {};
}

}  // namespace mlwrap::commands
