// Estimates from a function's tokens what the GCC plugin measures in its code.
#pragma once

#include "integrations/xl/source_tokens.h"
#include "predictor/features.h"

namespace mlwrap::xl {

struct CallSite {
  // Null for a call through a member or an expression.
  const Token* callee = nullptr;
  // In one call of the function.
  double frequency = 1;
  unsigned loop_depth = 0;
  // Nothing but the return follows it.
  bool last = false;
  // Some test stands before it, and might be decided while compiling.
  bool after_a_test = false;
};

struct Scan {
  // Those that one function alone tells, and that need no declaration.
  Features features;
  std::vector<CallSite> calls;
  // It has an `if`, a `switch` or a conditional operator.
  bool tests = false;
};

// `body` is its opening brace. Throws Unsupported if statements are nested too deeply.
Scan scan_function(const Token* body);

}  // namespace mlwrap::xl
