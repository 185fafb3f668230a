#pragma once

#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

// Whether the function has a branch that constants alone decide. The plain compiler may delete
// its dead arm, and the program may count on that: the arm can name a symbol that does not exist.
bool has_constant_branch(Locals& locals);

}  // namespace mlwrap::plugin
