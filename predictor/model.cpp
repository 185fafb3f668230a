#include "predictor/model.h"

#include <algorithm>
#include <cmath>

#include "predictor/classifiers.h"

namespace mlwrap {
namespace {

// Each pass has a cost of starting up, which all together is like this many statements.
constexpr double kFixedWork = 8;

// A count is unfamiliar above this many times the largest that training saw, plus this margin.
constexpr uint64_t kFamiliarFactor = 4;
constexpr uint64_t kFamiliarMargin = 16;

// So hot that every step pays.
constexpr double kUnfamiliarHeat = 1e50;

}  // namespace

Inputs Scaling::inputs_for(const Features& features) const {
  Inputs inputs(kFeatures.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto count = static_cast<float>(std::min(features.values[i], largest[i]));
    inputs[i] = (std::log(1 + count) - centres[i]) / scales[i];
  }
  return inputs;
}

bool Scaling::covers(const Features& features) const {
  return std::ranges::all_of(kFeatures, [&](const FeatureRow& row) {
    // The function's surroundings may be larger than any seen, and it still be an ordinary one.
    return row.group == "unit" || row.group == "call_graph" ||
           features[row.id] <= (kFamiliarFactor * largest[index_of(row.id)]) + kFamiliarMargin;
  });
}

Mode Forecast::best_mode(double run_time_worth) const {
  Mode mode;
  double profit = 0;
  for (size_t s = 0; s < kStepCount; ++s) {
    if (kSteps[s].level == 1) profit = 0;
    // Of this step and of those below it that do not pay on their own.
    profit += (run_time_worth * heat * gains[s]) - times[s];
    if (profit < 0) continue;
    mode[kSteps[s].property] = kSteps[s].level;
    profit = 0;
  }
  return mode;
}

double Model::expected_heat(const Inputs& inputs) const {
  double sum = 0;
  for (const Scorer& member : heat) sum += expected(Link::mean, member.score(inputs));
  return sum / static_cast<double>(heat.size());
}

double Model::gain_of(size_t step, const Inputs& inputs) const {
  return expected(Link::mean, steps[step].gain.score(inputs)) + steps[step].least_gain;
}

Forecast Model::forecast(const Features& features) const {
  const Inputs inputs = scaling.inputs_for(features);
  Forecast forecast{.heat = scaling.covers(features) ? expected_heat(inputs) : kUnfamiliarHeat};
  for (size_t s = 0; s < kStepCount; ++s) {
    forecast.gains[s] = expected(Link::odds, steps[s].changes.score(inputs)) * gain_of(s, inputs);
    forecast.times[s] = expected(Link::mean, steps[s].time.score(inputs));
  }
  return forecast;
}

Mode Model::mode_for(const Features& features, double worth) const {
  if (classifiers.empty()) return forecast(features).best_mode(worth);
  return scaling.covers(features) ? classify(classifiers, scaling.inputs_for(features)) : kFullMode;
}

double Model::microseconds_saved(const Mode& applied, const FunctionOutcome& outcome) const {
  if (!outcome.refused_a_pass) return 0;
  double skipped = 0;
  for (size_t s = 0; s < kStepCount; ++s) {
    if (!kSteps[s].runs_in(applied)) skipped += steps[s].usual_time;
  }
  return std::max(skipped, 0.0) * outcome.mandatory_us;
}

double compile_work(const Features& features) { return features[Feature::statements] + kFixedWork; }

}  // namespace mlwrap
