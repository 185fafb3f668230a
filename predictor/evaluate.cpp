#include "predictor/evaluate.h"

#include "predictor/classifiers.h"

namespace mlwrap {
namespace {

// The curve's points, as multiples of the worth of run time.
constexpr std::array kCurve{4.0, 2.0, 1.0, 0.5, 0.25, 0.125, 0.0625, 0.0};

template <class ModesOf>
Contestant enter(std::string name, Programs programs, ModesOf modes_of) {
  Contestant contestant{.name = std::move(name), .errors = Errors()};
  for (size_t p = 0; p < programs.size(); ++p) {
    const Modes modes = modes_of(p);
    contestant.estimates.push_back(estimate(programs[p], modes));
    for (const auto& [row, mode] : std::views::zip(programs[p].rows, modes)) {
      contestant.errors->add(row, mode);
    }
  }
  return contestant;
}

std::vector<Contestant> yardsticks(Programs programs) {
  std::vector<Contestant> both{
      enter("baseline", programs,
            [&](size_t p) { return Modes(programs[p].rows.size(), kFullMode); }),
      enter("oracle", programs, [&](size_t p) { return oracle_modes(programs[p]); })};
  for (Contestant& contestant : both) contestant.errors.reset();
  return both;
}

Contestant by_function(Programs programs) {
  const Modes modes = classify_each_by_the_others(programs, fit_scaling(programs));
  Errors errors;
  auto mode = modes.begin();
  for (const Row& row : all_rows(programs)) {
    if (row.finding) errors.add(row, *mode++);
  }
  return {.name = "by-function", .errors = errors};
}

}  // namespace

std::vector<Contestant> evaluate_learners(Programs programs, double budget) {
  std::vector<Contestant> all = yardsticks(programs);
  for (const auto& [learner, name] : kLearners) {
    CrossValidation validation(programs, learner, programs.size());
    const double worth = validation.calibrate(budget);
    all.push_back(
        enter(std::string(name), programs, [&](size_t p) { return validation.modes(p, worth); }));
    if (learner == Learner::classifiers) continue;
    for (const double factor : kCurve)
      all.back().curve.push_back(validation.summary(worth * factor));
  }
  all.push_back(by_function(programs));
  return all;
}

std::vector<Contestant> evaluate_model(Programs programs, const Model& model) {
  std::vector<Contestant> all = yardsticks(programs);
  all.push_back(enter("model", programs, [&](size_t p) { return modes_from(model, programs[p]); }));
  if (!model.classifiers.empty()) return all;
  Model scaled = model;
  for (const double factor : kCurve) {
    scaled.run_time_worth = model.run_time_worth * factor;
    all.back().curve.push_back(Summary::of(scaled, programs));
  }
  return all;
}

}  // namespace mlwrap
