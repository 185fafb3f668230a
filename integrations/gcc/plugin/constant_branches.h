#pragma once

#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

// Whether the function has a branch that constants alone decide, and whose dead arm could name a
// symbol that does not exist. The program may count on the compiler's deleting that arm.
bool leans_on_constant_branch(Locals& locals);

}  // namespace mlwrap::plugin
