#include "predictor/train.h"

#include <cmath>

#include "predictor/classifiers.h"

#include "predictor/lessons.h"

namespace mlwrap {
namespace {

// Chosen by cross-validation on the training programs.
constexpr size_t kCommittee = 5;
constexpr Boosting kHeatTrees{
    .trees = 100, .depth = 3, .rate = 0.07, .least_weight = 10, .penalty = 3, .input_share = 0.25};

// What a step that needs a clock is taken to gain besides, since counted instructions miss it.
constexpr float kUncountedGain = 0.004F;

// A step that training never saw at work is taken to be worth its time.
const StepModel kUnknownStep{
    .changes = {.bias = 0}, .gain = {.bias = std::log(0.003F)}, .time = {.bias = std::log(0.003F)}};

// Leaves a margin below 4%.
constexpr double kMostFalseNegatives = 0.03;
constexpr double kBoost = 1.15;
constexpr int kMostBoosts = 40;

constexpr double kSmallestScale = 0.1;
// A workload that the profile never saw may slow down by this many times the budget, on average.
constexpr double kUnseenBudgets = 3;

// All but the worths.
Model fit(Programs programs, Learner learner) {
  Model model;
  model.scaling = fit_scaling(programs);
  const Lessons lessons(programs, model.scaling);
  model.steps.fill(kUnknownStep);
  for (size_t s = 0; s < kStepCount; ++s) model.steps[s].usual_time = lessons.usual_time(s);
  if (learner == Learner::classifiers) {
    model.heat.emplace_back();
    model.classifiers = fit_classifiers(programs, model.scaling);
    return model;
  }
  model.heat = fit_heat(lessons, learner);
  for (size_t s = 0; s < kStepCount; ++s) {
    StepModel& step = model.steps[s];
    // A step's large gains are too rare to predict well, so no function is denied the average one.
    fit_bias(step.gain, Link::mean, lessons.gain(s));
    step.least_gain =
        std::exp(step.gain.bias) + (needs_a_clock(kSteps[s].property) ? kUncountedGain : 0);
    lessons.teach(step, s);
  }
  return model;
}

}  // namespace

std::vector<Scorer> fit_heat(const Lessons& lessons, Learner learner) {
  std::vector<Scorer> committee(kCommittee);
  for (size_t number = 0; number < kCommittee; ++number) {
    const std::vector<Sample> samples = lessons.heat(kCommittee, number);
    Scorer& member = committee[number];
    if (learner == Learner::linear) fit_weights(member, Link::mean, samples, kHeatPenalty);
    if (learner == Learner::trees) fit_trees(member, Link::mean, samples, kHeatTrees, number);
  }
  return committee;
}

std::vector<Program> all_but_fold(Programs programs, size_t fold, size_t folds) {
  std::vector<Program> others;
  for (size_t p = 0; p < programs.size(); ++p) {
    if (p % folds != fold) others.push_back(programs[p]);
  }
  return others;
}

Result<> check_trainable(Programs programs) {
  for (const Program& program : programs) {
    if (std::ranges::none_of(program.rows,
                             [](const Row& row) { return row.finding.has_value(); })) {
      return failure(program.name + ": no function of it was searched; `mlwrap tune` does that");
    }
  }
  if (programs.size() > 1) return {};
  return failure(
      "a model is judged on programs that it has not seen, so give the rows of two or more");
}

Scaling fit_scaling(Programs programs) {
  Scaling scaling;
  for (size_t i = 0; i < kFeatures.size(); ++i) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    uint32_t largest = 0;
    for (const Row& row : all_rows(programs)) {
      const double value = std::log1p(row.features.values[i]);
      count += 1;
      sum += value;
      squares += value * value;
      largest = std::max(largest, row.features.values[i]);
    }
    const double mean = sum / count;
    const double variance = (squares / count) - (mean * mean);
    scaling.centres.push_back(mean);
    scaling.scales.push_back(std::sqrt(std::max(variance, kSmallestScale * kSmallestScale)));
    scaling.largest.push_back(largest);
  }
  return scaling;
}

CrossValidation::CrossValidation(Programs programs, Learner learner, size_t folds)
    : programs_(programs), forecasts_(programs.size()), classified_(programs.size()) {
  for (size_t fold = 0; fold < std::min(folds, programs.size()); ++fold) {
    const Model model = fit(all_but_fold(programs, fold, folds), learner);
    for (size_t p = fold; p < programs.size(); p += folds) {
      if (learner == Learner::classifiers) {
        classified_[p] = modes_from(model, programs[p]);
        continue;
      }
      for (const Row& row : programs[p].rows) forecasts_[p].push_back(model.forecast(row.features));
    }
  }
}

Modes CrossValidation::modes(size_t program, double worth) const {
  Modes modes = classified_[program];
  for (const Forecast& forecast : forecasts_[program]) modes.push_back(forecast.best_mode(worth));
  return modes;
}

Summary CrossValidation::summary(double worth) const {
  std::vector<Estimate> estimates;
  estimates.reserve(programs_.size());
  for (size_t p = 0; p < programs_.size(); ++p) {
    estimates.push_back(estimate(programs_[p], modes(p, worth)));
  }
  return Summary::of(estimates);
}

double CrossValidation::worth_within(double mean, double worst) const {
  double low = 1e-2;
  double high = 1e6;
  while (high > low * 1.02) {
    const double middle = std::sqrt(low * high);
    const Summary at = summary(middle);
    const bool keeps = at.mean_slowdown <= mean && at.worst_slowdown <= worst;
    (keeps ? high : low) = middle;
  }
  return high;
}

Errors CrossValidation::errors(double worth) const {
  Errors errors;
  for (size_t p = 0; p < programs_.size(); ++p) {
    for (const auto& [row, forecast] : std::views::zip(programs_[p].rows, forecasts_[p])) {
      if (row.finding) errors.add(row, forecast.best_mode(worth));
    }
  }
  return errors;
}

// A boost leaves room in the budget, and the lower worth then calls for more boosts.
double CrossValidation::calibrate(double budget) {
  double worth = worth_within(budget, kWorstBudgets * budget);
  for (int round = 0; round < kMostBoosts; ++round) {
    const Errors found = errors(worth);
    const auto too_many = [&](Property id) {
      return found.false_negatives(id) > kMostFalseNegatives;
    };
    if (std::ranges::none_of(kProperties, too_many, &PropertyRow::id)) break;
    for (const PropertyRow& row : kProperties)
      boosts_[index_of(row.id)] *= too_many(row.id) ? kBoost : 1;
    for (Forecast& forecast : std::views::join(forecasts_)) {
      for (size_t s = 0; s < kStepCount; ++s)
        forecast.gains[s] *= too_many(kSteps[s].property) ? kBoost : 1;
    }
    if (round < kMostBoosts / 2) worth = worth_within(budget, kWorstBudgets * budget);
  }
  return worth;
}

Trained train(Programs programs, Learner learner, double budget) {
  CrossValidation validation(programs, learner, kFolds);
  Model model = fit(programs, learner);
  model.run_time_worth = validation.calibrate(budget);
  for (size_t s = 0; s < kStepCount; ++s) {
    model.steps[s].gain.bias += std::log(validation.boost(s));
    model.steps[s].least_gain *= validation.boost(s);
  }
  model.unseen_run_time_worth = validation.worth_within(budget * kUnseenBudgets, HUGE_VAL);
  return {model.sealed(), validation.summary(model.run_time_worth)};
}

}  // namespace mlwrap
