// Judges the learners, or one model, by what the search found (docs/model.md).
#pragma once

#include "predictor/train.h"

namespace mlwrap {

// One way to choose modes.
struct Contestant {
  std::string name;
  // By program. Empty if only the hot functions were classified.
  std::vector<Estimate> estimates{};
  std::optional<Errors> errors{};
  // At a range of budgets, or of worths.
  std::vector<Summary> curve{};
};

// The baseline, the oracle and each learner, with each program left out in turn. The last is the
// classifiers with each function left out in turn.
std::vector<Contestant> evaluate_learners(Programs programs, double budget);

// The baseline, the oracle and the model as it is.
std::vector<Contestant> evaluate_model(Programs programs, const Model& model);

}  // namespace mlwrap
