#pragma once

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

// Whether every path to the block needs a value to be two things at once, as when a feature is
// compiled out:
//
//   if (packed) error = -1;  ...  if (error) return;  if (packed) missing();
bool no_path_leads_to(basic_block block);

}  // namespace mlwrap::plugin
