#pragma once

#include "predictor/unit.h"

struct cgraph_node;

namespace mlwrap::plugin {

// Measures functions as they will be after inlining. Call it when inlining is decided but not yet
// done: it walks the bodies to be inlined. It changes nothing in the compiler.
UnitFacts measure(const std::vector<cgraph_node*>& nodes);

}  // namespace mlwrap::plugin
