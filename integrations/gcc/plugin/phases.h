// Runs the passes of a phase order in place of GCC's own runs of them.
#pragma once

#include "integrations/gcc/plugin/passes.h"
#include "predictor/extras/extras.h"

class opt_pass;

namespace mlwrap::plugin {

// Whether an order replaces this pass.
bool is_a_phase(const PassRow& row);

// An order runs where GCC's own PRE stands: after the scalar passes, and before those for loops.
bool is_the_place_for_phases(const PassRow& row);

// Each phase that the user's options leave on. Call it from a gate.
void run_phases(const PhaseOrder& order);

}  // namespace mlwrap::plugin
