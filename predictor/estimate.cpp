#include "predictor/estimate.h"

#include <cmath>
#include <map>

namespace mlwrap {
namespace {

double summed_losses(const Finding& finding, const Mode& mode) {
  double sum = 0;
  for (size_t s = 0; s < kStepCount; ++s) {
    if (!kSteps[s].runs_in(mode)) sum += std::max(finding.losses[s], 0.0F);
  }
  return sum;
}

// The steps' losses do not simply add up. So their sum only places the mode between two modes
// whose loss was measured.
double loss_of(const Finding& finding, const Mode& mode, GuardSet guards) {
  std::map<double, double> measured;
  const auto add = [&](const Mode& known, double loss) {
    measured.try_emplace(summed_losses(finding, with_guards(known, guards)), loss);
  };
  add(kFullMode, 0);
  add(finding.best, finding.best_loss);
  for (const TierRow& tier : kTiers) add(tier.mode, finding.tier_losses[index_of(tier.id)]);
  const double sum = summed_losses(finding, mode);
  const auto above = measured.lower_bound(sum);
  if (above->first == sum) return above->second;
  const auto below = std::prev(above);
  return std::lerp(below->second, above->second,
                   (sum - below->first) / (above->first - below->first));
}

// Stands in for the functions that ran too little to be searched.
Finding mean_finding(const Program& program) {
  auto searched =
      program.rows | std::views::filter([](const Row& row) { return row.finding.has_value(); });
  const auto count = static_cast<float>(std::ranges::distance(searched));
  Finding mean;
  for (const Row& row : searched) {
    for (size_t s = 0; s < kStepCount; ++s) {
      mean.losses[s] += std::max(row.finding->losses[s], 0.0F) / count;
    }
    for (size_t t = 0; t < kTiers.size(); ++t) {
      mean.tier_losses[t] += row.finding->tier_losses[t] / count;
    }
  }
  return mean;
}

}  // namespace

Modes modes_from(const Model& model, const Program& program) {
  Modes modes;
  for (const Row& row : program.rows) {
    modes.push_back(model.mode_for(row.features, model.run_time_worth));
  }
  return modes;
}

Modes oracle_modes(const Program& program) {
  Modes modes;
  for (const Row& row : program.rows) modes.push_back(row.finding ? row.finding->best : Mode{});
  return modes;
}

Estimate estimate(const Program& program, const Modes& modes) {
  const Finding mean = mean_finding(program);
  double plain_us = 1 + static_cast<double>(program.fixed_us);
  double saved_us = 0;
  double slowdown = 0;
  for (const auto& [row, chosen] : std::views::zip(program.rows, modes)) {
    const Mode mode = with_guards(chosen, row.guards);
    plain_us += row.mandatory_us;
    for (size_t s = 0; s < kStepCount; ++s) {
      plain_us += row.step_us[s];
      if (!kSteps[s].runs_in(mode)) saved_us += row.step_us[s];
    }
    if (row.share <= 0) continue;
    slowdown += row.share *
                (row.finding ? loss_of(*row.finding, mode, row.guards) : loss_of(mean, mode, 0));
  }
  return {plain_us / (plain_us - saved_us), slowdown};
}

Summary Summary::of(std::span<const Estimate> estimates) {
  const auto count = static_cast<double>(estimates.size());
  Summary summary;
  for (const auto& [speedup, slowdown] : estimates) {
    summary.speedup *= std::pow(speedup, 1 / count);
    summary.mean_slowdown += slowdown / count;
    summary.worst_slowdown = std::max(summary.worst_slowdown, slowdown);
  }
  return summary;
}

Summary Summary::of(const Model& model, Programs programs) {
  std::vector<Estimate> estimates;
  for (const Program& program : programs) {
    estimates.push_back(estimate(program, modes_from(model, program)));
  }
  return of(estimates);
}

void Errors::add(const Row& row, const Mode& mode) {
  if (!row.finding) return;
  ++functions_;
  const Mode applied = with_guards(mode, row.guards);
  const Mode needed = with_guards(row.finding->best, row.guards);
  for (const PropertyRow& property : kProperties) {
    const Property id = property.id;
    // A search that counts keeps these untested, so only a loss that it saw shows a need.
    Mode without = kFullMode;
    without[id] = applied[id];
    const bool shown = !needs_a_clock(id) || summed_losses(*row.finding, without) > kRunTolerance;
    too_low_[index_of(id)] += applied[id] < needed[id] && shown ? 1 : 0;
    too_high_[index_of(id)] += applied[id] > needed[id] ? 1 : 0;
  }
}

}  // namespace mlwrap
