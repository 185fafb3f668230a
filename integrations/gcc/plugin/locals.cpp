#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

tree local_behind(tree reference) {
  tree base = reference != NULL_TREE ? get_base_address(reference) : NULL_TREE;
  return base != NULL_TREE && auto_var_p(base) ? base : NULL_TREE;
}

Locals::Locals() {
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for_each_phi(block, [&](gphi* phi) {
      walk_stmt_load_store_addr_ops(phi, this, nullptr, nullptr, note_use);
    });
    for_each_statement(block, [&](gimple* statement) {
      walk_stmt_load_store_addr_ops(statement, this, note_use, note_use, note_use);
      if (auto* call = dyn_cast<gcall*>(statement)) note_escapes(call);
    });
  }
}

bool Locals::note_use(gimple* /*statement*/, tree base, tree /*reference*/, void* self) {
  auto& locals = *static_cast<Locals*>(self);
  if (tree variable = local_behind(base); variable != NULL_TREE && !locals.used_.add(variable)) {
    locals.bytes_ += MAX(int_size_in_bytes(TREE_TYPE(variable)), 0);
  }
  return false;
}

void Locals::note_escapes(gcall* call) {
  if (!is_real_call(call)) return;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    const int flags = gimple_call_arg_flags(call, i);
    tree variable =
        TREE_CODE(argument) == ADDR_EXPR ? local_behind(TREE_OPERAND(argument, 0)) : NULL_TREE;
    if (variable == NULL_TREE || (flags & EAF_UNUSED) != 0) continue;
    if ((flags & EAF_NO_DIRECT_ESCAPE) == 0) escaped_.add(variable);
    if ((flags & EAF_NO_DIRECT_CLOBBER) == 0) written_by_callee_.add(variable);
  }
}

}  // namespace mlwrap::plugin
