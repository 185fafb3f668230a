// The model: guesses how hot a function is from its features, and picks the mode that is worth its
// compile time (docs/model.md).
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/logistic.h"
#include "predictor/unit.h"

namespace mlwrap {

struct Model {
  // An input is (log(1 + feature) - centre) / scale.
  std::vector<double> centres;
  std::vector<double> scales;
  // The classes are bands of a function's share of run time; these are their means.
  std::vector<double> class_shares;
  Logistic classifier;
  // How many statements' worth of compile time the whole of a program's run time is worth.
  double run_time_worth = 0;
  // The same for a workload that the user's profile never saw, which has a wider budget.
  double unseen_run_time_worth = 0;
  // The time of each property's passes, as a multiple of the time of the mandatory ones.
  std::array<double, kProperties.size()> property_costs{};
  // Set by `parse`.
  std::string id;

  // Refuses a model with another format or feature list. `path` only names the file in errors.
  static Result<Model> parse(const std::string& path, std::string text);
  static const Model& shipped();
  [[nodiscard]] std::string to_json() const;

  [[nodiscard]] std::vector<double> inputs_for(const Features& features) const;
  [[nodiscard]] double expected_share(const Features& features) const;
  // An estimate of how much longer the function would have taken with every pass.
  [[nodiscard]] double microseconds_saved(const Mode& applied,
                                          const FunctionOutcome& outcome) const;
};

// The mode with the least sum of compile time and of expected run time, at that worth.
Tier best_tier(const Features& features, double expected_share, double run_time_worth);

// The compile time of a function with every pass, in the unit of `run_time_worth`.
double compile_work(const Features& features);

}  // namespace mlwrap
