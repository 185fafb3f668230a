// The search for the extras that make each hot function faster (docs/extras.md).
//
// As in the search for cheap modes, one trial tries something on every hot function at once.
#pragma once

#include "predictor/extras/quest.h"
#include "predictor/search.h"

namespace mlwrap {

// All that is needed to go on later.
struct ExtrasSearch {
  std::vector<Quest> quests;
  // Of all that is not hot, and what it may grow by.
  float other_cost = 0;
  float other_tolerance = 0;
  // The first sets the standard.
  uint32_t trials = 0;

  // For the same hot functions.
  static ExtrasSearch start(const SearchState& hot);

  // The functions that still have something to try.
  [[nodiscard]] size_t unfinished(size_t most_orders) const;
  // Tries the next extras of each function.
  Result<> advance(size_t most_orders, const Experiment& experiment);

  // Every hot function gets every pass, and the extras that `extras_of` gives for its place.
  [[nodiscard]] Assignment assignment(const std::function<Extras(size_t)>& extras_of) const;

  static auto fields(auto& self) {
    return std::tie(self.quests, self.other_cost, self.other_tolerance, self.trials);
  }
};

struct Winner {
  Extras extras;
  double speedup = 1;
};

// One for each function: the finalist that is fastest in so many pairs of timed runs, if that is
// beyond doubt.
Result<std::vector<Winner>> time_finalists(const ExtrasSearch& search, size_t pairs,
                                           const Experiment& timed);

// Adds each function's speed-ups to its row.
void add_speedups(const ExtrasSearch& search, Program& program);

}  // namespace mlwrap
