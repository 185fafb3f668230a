// Finds the function and the step behind a failure or a slowdown (docs/tuning.md).
#pragma once

#include <optional>

#include "predictor/trial.h"

namespace mlwrap {

struct Cure {
  std::string source;
  std::string symbol;
  // Picks this function alone.
  std::string pattern;
  // What it cannot do without.
  std::vector<Step> steps;
  // Its suspect mode with those steps.
  Mode mode;
};

// `plain` is a right trial with every pass, and `suspect` one with the modes that are to blame.
// A trial is bad if it is not right, or if it costs more than `most_cost`.
Result<std::vector<Cure>> bisect(const Trial& plain, const Trial& suspect,
                                 std::optional<double> most_cost, const Experiment& experiment);

}  // namespace mlwrap
