#pragma once

#include "predictor/guards.h"

#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

// The guards that one statement calls for by itself.
GuardSet statement_guards(gimple* statement, Locals& locals);

}  // namespace mlwrap::plugin
