#pragma once

#include "predictor/unit.h"

struct cgraph_node;

namespace mlwrap::plugin {

// Measures a function as it will be after inlining. Call it when inlining is decided but not yet
// done: it walks the bodies to be inlined. It changes nothing in the compiler.
FunctionFacts measure(cgraph_node* node);

}  // namespace mlwrap::plugin
