#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {

tree local_behind(tree reference) {
  tree base = reference != NULL_TREE ? get_base_address(reference) : NULL_TREE;
  return base != NULL_TREE && auto_var_p(base) ? base : NULL_TREE;
}

bool is_unknown_function(tree function) {
  const cgraph_node* node = cgraph_node::get(function);
  return !fndecl_built_in_p(function) && DECL_EXTERNAL(function) &&
         (node == nullptr || !node->definition);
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
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE || !is_unknown_function(callee) ||
      (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) != 0) {
    return;
  }
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    if (TREE_CODE(argument) != ADDR_EXPR) continue;
    tree variable = local_behind(TREE_OPERAND(argument, 0));
    if (variable != NULL_TREE && used_.contains(variable)) escaped_.add(variable);
  }
}

}  // namespace mlwrap::plugin
