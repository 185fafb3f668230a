// The function's local variables that are still in memory, and what becomes of their addresses.
#pragma once

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

class Locals {
 public:
  // Looks at the function that is being compiled.
  Locals();

  // Whether optimisation might yet turn the variable into registers, or prove that no callee sees
  // it. One whose address is handed to an unknown function stays in memory in any mode.
  bool is_private(tree variable) { return used_.contains(variable) && !escaped_.contains(variable); }
  [[nodiscard]] bool any_private() const { return used_.elements() > escaped_.elements(); }
  [[nodiscard]] HOST_WIDE_INT bytes() const { return bytes_; }

 private:
  static bool note_use(gimple* statement, tree base, tree reference, void* self);
  void note_escapes(gcall* call);

  hash_set<tree> used_;
  hash_set<tree> escaped_;
  HOST_WIDE_INT bytes_ = 0;
};

// The local variable or parameter that the reference lies in, or null.
tree local_behind(tree reference);

// A function whose body the compiler cannot see and whose meaning it does not know.
bool is_unknown_function(tree function);

}  // namespace mlwrap::plugin
