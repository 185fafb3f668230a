// Tells GCC's unroller which factors to use, as `#pragma GCC unroll` would.
#pragma once

#include "predictor/unit.h"

class opt_pass;

namespace mlwrap::plugin {

bool is_the_unroller(const opt_pass* pass);
// As with -fno-unroll-loops.
bool user_forbids_unrolling();

// These three are for when the unroller is about to run. It takes only innermost loops.
std::vector<CodeTree> loop_trees();
std::vector<LoopOutcome> list_loops();
// Returns whether any loop was given one.
bool set_factors(const Extras& extras, GuardSet guards);

// Fills in what the unroller has just done.
void note_factors(std::vector<LoopOutcome>& loops);

}  // namespace mlwrap::plugin
