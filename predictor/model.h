// The model: runs a step where the chance that the function is hot, times what the step would gain,
// outweighs the step's time (docs/model.md).
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/extras/chooser.h"
#include "predictor/logistic.h"
#include "predictor/scorer.h"
#include "predictor/unit.h"

namespace mlwrap {

// An input is (log(1 + feature) - centre) / scale.
struct Scaling {
  std::vector<float> centres;
  std::vector<float> scales;
  // The largest value of each feature in the training data.
  std::vector<uint32_t> largest;

  [[nodiscard]] Inputs inputs_for(const Features& features) const;
  // Whether the function is like those that the model was trained on.
  [[nodiscard]] bool covers(const Features& features) const;
};

// All of it holds if GCC runs the step at all.
struct StepModel {
  // The odds that it changes the function.
  Scorer changes;
  // The share of the function's run time that a change saves, with large shares counted more.
  Scorer gain;
  // Is added to that, for what training did not see or could not count.
  float least_gain = 0;
  // Its time, as a multiple of that of the passes that always run.
  Scorer time;
  // The same for the average function, whether it runs or not.
  float usual_time = 0;
};

// What the model expects of one function.
struct Forecast {
  // Its share of a program's run time, divided by its share of the program's code.
  double heat = 0;
  PerStep<float> gains{};
  PerStep<float> times{};

  // The mode with the least sum of compile time and of run time, at that worth.
  [[nodiscard]] Mode best_mode(double run_time_worth) const;
};

struct Model {
  Scaling scaling;
  // Each member has seen other programs. They are averaged after their logarithms are undone, so
  // that where they disagree, the one that expects most decides.
  std::vector<Scorer> heat;
  PerStep<StepModel> steps;
  // If there are any, one for each property, they alone choose the modes.
  std::vector<Logistic> classifiers;
  // What a program's run time is worth, as a multiple of the time of the passes that always run.
  double run_time_worth = 0;
  // The same for a workload that the user's profile never saw, which has a wider budget.
  double unseen_run_time_worth = 0;
  Choosers choosers;
  // Set by `parse`. Retraining changes only the first.
  std::string id;
  std::string choosers_id;

  // Refuses a model with another format or feature list. `path` only names the file in errors.
  static Result<Model> parse(const std::string& path, std::string text);
  static Result<Model> read(const std::string& path);
  static const Model& shipped();
  [[nodiscard]] std::string to_json() const;
  // A file that was edited by hand may say more than is kept of it, and so have another id.
  [[nodiscard]] Result<Model> as_stored() const { return parse("model " + id, to_json()); }
  // As it will be once it is saved and read again, with its id.
  [[nodiscard]] Model sealed() const;

  [[nodiscard]] double expected_heat(const Inputs& inputs) const;
  // If the step changes the function.
  [[nodiscard]] double gain_of(size_t step, const Inputs& inputs) const;
  [[nodiscard]] Forecast forecast(const Features& features) const;
  [[nodiscard]] Mode mode_for(const Features& features, double worth) const;

  // An estimate of how much longer the function would have taken with every pass.
  [[nodiscard]] double microseconds_saved(const Mode& applied,
                                          const FunctionOutcome& outcome) const;
};

// A function's share of a program's code is its share of this.
double compile_work(const Features& features);

}  // namespace mlwrap
