// Detects the guards of predictor/guards.h in the function that is being compiled. All of them
// look at it after inlining and constant propagation, before any optional pass.
#pragma once

#include "predictor/guards.h"

namespace mlwrap::plugin {

// From the options in force, which attributes and pragmas can change for each function.
GuardSet option_guards();

// From the function's statements.
GuardSet body_guards();

}  // namespace mlwrap::plugin
