// The guards that depend on the shape of the whole function.
#include "integrations/gcc/plugin/guard_checks.h"

#include "integrations/gcc/plugin/constant_branches.h"
#include "integrations/gcc/plugin/statement_guards.h"

namespace mlwrap::plugin {
namespace {

// A call that the compiler cannot replace by a few instructions.
bool is_real_call(gimple* statement) {
  return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
         !gimple_call_builtin_p(statement, BUILT_IN_NORMAL);
}

// Looks back from the exit for a call after which nothing is left that must be done.
bool has_tail_call() {
  const bool returns_nothing = VOID_TYPE_P(TREE_TYPE(DECL_RESULT(current_function_decl)));
  auto_bitmap seen;
  auto_vec<basic_block> pending;
  pending.safe_push(EXIT_BLOCK_PTR_FOR_FN(cfun));
  while (!pending.is_empty()) {
    basic_block block = pending.pop();
    gimple* last_effect = nullptr;
    for_each_statement(block, [&](gimple* statement) {
      if (is_real_call(statement) || (is_gimple_assign(statement) && gimple_store_p(statement) &&
                                      local_behind(gimple_assign_lhs(statement)) == NULL_TREE &&
                                      TREE_CODE(get_base_address(gimple_assign_lhs(statement))) != MEM_REF)) {
        last_effect = statement;
      }
    });
    if (last_effect != nullptr) {
      if (is_real_call(last_effect) &&
          (returns_nothing || gimple_call_lhs(last_effect) != NULL_TREE)) {
        return true;
      }
      continue;
    }
    edge way_in = nullptr;
    edge_iterator at;
    FOR_EACH_EDGE(way_in, at, block->preds) {
      if (bitmap_set_bit(seen, way_in->src->index)) pending.safe_push(way_in->src);
    }
  }
  return false;
}

// Where an arm of a branch leads, once past a block that only computes and stores.
basic_block join_of(edge arm) {
  basic_block block = arm->dest;
  if (!single_pred_p(block) || !single_succ_p(block)) return block;
  bool calls = false;
  for_each_statement(block, [&](gimple* statement) { calls |= is_real_call(statement); });
  return calls ? block : single_succ(block);
}

bool ends_in_select(basic_block block) {
  gimple* last = last_stmt(block);
  return last != nullptr && is_a<gcond*>(last) &&
         join_of(EDGE_SUCC(block, 0)) == join_of(EDGE_SUCC(block, 1));
}

GuardSet declaration_guards() {
  tree self = current_function_decl;
  GuardSet guards = 0;
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || has_attribute(self, "naked") ||
      lookup_attribute("interrupt", TYPE_ATTRIBUTES(TREE_TYPE(self))) != NULL_TREE) {
    guards |= bit(Guard::unusual_frame);
  }
  if (cfun->has_unroll || cfun->has_force_vectorize_loops || cfun->has_simduid_loops) {
    guards |= bit(Guard::loop_pragma);
  }
  if (has_attribute(self, "section")) guards |= bit(Guard::section);
  return guards;
}

}  // namespace

GuardSet body_guards() {
  calculate_dominance_info(CDI_DOMINATORS);
  Locals locals;
  GuardSet guards = declaration_guards();
  bool selects = false;
  bool calls = false;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    selects = selects || ends_in_select(block);
    for_each_statement(block, [&](gimple* statement) {
      guards |= statement_guards(statement, locals);
      calls |= is_real_call(statement);
    });
  }
  if (selects) guards |= bit(calls ? Guard::select : Guard::straight_select);
  if (locals.any_private() && has_tail_call()) guards |= bit(Guard::tail_call);
  if (has_constant_branch(locals)) guards |= bit(Guard::constant_branch);
  return guards;
}

}  // namespace mlwrap::plugin
