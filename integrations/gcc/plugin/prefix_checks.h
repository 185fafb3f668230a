// Looks for what GCC's precompiled headers get wrong (docs/cxx.md).
#pragma once

#include <string>

namespace mlwrap::plugin {

void watch_for_prefix();

// At the end. For a header that is being precompiled, why it could not stand in for its text; for a
// source, why it could not do without its leading includes. Empty if nothing speaks against it.
std::string objection_to_prefix();

}  // namespace mlwrap::plugin
