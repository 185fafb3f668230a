// The search for each hot function's cheapest mode (docs/tuning.md).
//
// It starts with every step on, and tries to leave out one after another, from the last
// transformation to the first. One trial takes the next step of every hot function at once, since
// the run's cost is known for each.
#pragma once

#include "predictor/rows.h"
#include "predictor/trial.h"

namespace mlwrap {

// A hot function, or several that share a name.
struct Subject {
  std::string name;
  // The same function as the compiler names it.
  std::string symbol;
  Finding finding{};
  // The last mode that was really run and kept. The best may have lost idle steps since.
  Mode proven = kFullMode;
  // Steps below this number are still to be tried.
  uint32_t steps_left = kStepCount;
  GuardSet guards = 0;
  // With every pass, and in the best mode.
  FunctionOutcome plain{};
  std::vector<StepTrace> traces{};
  float plain_cost = 0;
  float best_cost = 0;
  float best_compile_us = 0;
  // In the last trial of this property, kept or not.
  float last_cost = 0;
  // How far equal runs differ.
  float noise = 0;
  // Its unit does not take modes, so nothing is known.
  bool given_up = false;

  static auto fields(auto& self) {
    return std::tie(self.name, self.symbol, self.finding, self.proven, self.steps_left, self.guards,
                    self.plain, self.traces, self.plain_cost, self.best_cost, self.best_compile_us,
                    self.last_cost, self.noise, self.given_up);
  }
};

// All that is needed to go on later.
struct SearchState {
  std::vector<Subject> subjects;
  // The built-in modes are tried first, and the last of them sets the standard.
  uint32_t tiers_tried = 0;
  // Of all that is not hot, which must not grow either, and what it may grow by.
  float other_cost = 0;
  float other_tolerance = 0;
  uint32_t trials = 0;

  // Picks the hot functions from runs of one build with every pass, in which all were watched.
  static SearchState start(const std::vector<Trial>& plain_runs, size_t most_functions);

  [[nodiscard]] size_t steps_left() const;
  [[nodiscard]] Assignment best_modes() const;

  static auto fields(auto& self) {
    return std::tie(self.subjects, self.tiers_tried, self.other_cost, self.other_tolerance,
                    self.trials);
  }
};

// Runs until no step is left. `checkpoint` is called whenever the state could be resumed from.
// Steps that need a clock are tried, but left out only if the costs are `timed`.
Result<> search(SearchState& state, bool timed, const Experiment& experiment,
                const std::function<Result<>()>& checkpoint);

// One row for each function of `plain`, which is a run with every pass.
Program rows_from(const Trial& plain, const SearchState& state);

}  // namespace mlwrap
