// The function's local variables that are still in memory, and what becomes of their addresses.
#pragma once

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

class Locals {
 public:
  // Looks at the function that is being compiled.
  Locals();

  // Whether analysis might prove that later callees cannot see the variable. One whose address is
  // handed to a function that may keep it is visible in any mode.
  bool is_private(tree variable) {
    return used_.contains(variable) && !escaped_.contains(variable);
  }
  // Whether optimisation might follow all that is stored in it, and turn it into registers.
  bool may_vanish(tree variable) {
    return is_private(variable) && !written_by_callee_.contains(variable);
  }
  hash_set<tree>& all() { return used_; }
  [[nodiscard]] HOST_WIDE_INT bytes() const { return bytes_; }

 private:
  static bool note_use(gimple* statement, tree base, tree reference, void* self);
  void note_escapes(gcall* call);

  hash_set<tree> used_;
  hash_set<tree> escaped_;
  hash_set<tree> written_by_callee_;
  HOST_WIDE_INT bytes_ = 0;
};

// The local variable or parameter that the reference lies in, or null.
tree local_behind(tree reference);

}  // namespace mlwrap::plugin
