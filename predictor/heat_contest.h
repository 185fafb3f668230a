// Whether generated features would help the compile-time model to tell hot functions from cold.
#pragma once

#include "predictor/extras/instances.h"
#include "predictor/generated/grammar.h"

namespace mlwrap {

// A score is the chance that a step of the run lies in code that is ranked hotter than a statement
// drawn from the whole program. It is the mean over the programs, each judged by a model that never
// saw it.
struct HeatContest {
  size_t functions = 0;
  double hand_written = 0;
  double with_generated = 0;
  // Of the signed-rank test, over the programs.
  double p = 1;
};

// There is an index for each of two or more programs.
Result<HeatContest> run_heat_contest(Programs programs, std::span<const TreeIndex> indices,
                                     uint64_t seed);

}  // namespace mlwrap
