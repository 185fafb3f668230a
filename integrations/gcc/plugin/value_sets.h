#pragma once

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

// Whether the branch tests a value that is always one of a few constants, none of which takes one
// of its arms. The value varies, but the arm is dead:
//
//   size = wide ? 8 : 4;  if (size > 8) missing();
//   state = done ? 2 : 1;  if (state == 1) ... else if (state == 2) ... else missing();
bool has_unreachable_arm(gimple* branch);

}  // namespace mlwrap::plugin
