#pragma once

#include "predictor/guards.h"

#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

// The guards for calls that the plain compiler might turn into jumps, and a cheaper mode not.
GuardSet tail_call_guards(Locals& locals);

}  // namespace mlwrap::plugin
