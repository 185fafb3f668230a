// The guards that depend on the shape of the whole function.
#include "integrations/gcc/plugin/guard_checks.h"

#include "integrations/gcc/plugin/constant_branches.h"
#include "integrations/gcc/plugin/statement_guards.h"
#include "integrations/gcc/plugin/symbols.h"
#include "integrations/gcc/plugin/tail_calls.h"

namespace mlwrap::plugin {
namespace {

// Where an arm of a branch leads, once past a block that only computes and stores.
basic_block join_of(edge arm) {
  basic_block block = arm->dest;
  if (!single_pred_p(block) || !single_succ_p(block)) return block;
  bool calls = false;
  for_each_statement(block, [&](gimple* statement) { calls |= is_real_call(statement); });
  return calls ? block : single_succ(block);
}

bool ends_in_select(basic_block block) {
  gimple* last = last_nondebug_stmt(block);
  return last != nullptr && is_a<gcond*>(last) &&
         join_of(EDGE_SUCC(block, 0)) == join_of(EDGE_SUCC(block, 1));
}

// As `std::min(n, Pool::kLimit)` does, where the constant has a value but no definition.
bool chooses_a_missing_variable(gphi* phi) {
  for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
    tree choice = gimple_phi_arg_def(phi, i);
    tree symbol =
        TREE_CODE(choice) == ADDR_EXPR ? get_base_address(TREE_OPERAND(choice, 0)) : choice;
    if (VAR_P(symbol) && TREE_READONLY(symbol) && may_be_missing(symbol)) return true;
  }
  return false;
}

// Whether the value comes from `start` by a few steps, of which one is a product that must not
// overflow.
bool grows_from(tree value, tree start, int steps, bool multiplied) {
  if (value == start) return multiplied;
  if (steps == 0 || TREE_CODE(value) != SSA_NAME) return false;
  auto* step = dyn_cast<gassign*>(SSA_NAME_DEF_STMT(value));
  if (step == nullptr) return false;
  const tree_code code = gimple_assign_rhs_code(step);
  multiplied |= code == MULT_EXPR || code == LSHIFT_EXPR;
  for (unsigned i = 1; i < gimple_num_ops(step); ++i) {
    if (grows_from(gimple_op(step, i), start, steps - 1, multiplied)) return true;
  }
  return false;
}

// As in `hash = hash * 31 + c`. The optimiser may take it to stay positive, and drop a later
// mask. Each copy of such a hash must be treated alike, or they disagree.
bool is_a_signed_hash(gphi* phi) {
  constexpr int kMostSteps = 5;
  tree result = gimple_phi_result(phi);
  if (!INTEGRAL_TYPE_P(TREE_TYPE(result)) || !TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(result)))
    return false;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
    if (grows_from(gimple_phi_arg_def(phi, i), result, kMostSteps, false)) return true;
  }
  return false;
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
    for_each_phi(block, [&](gphi* phi) {
      if (chooses_a_missing_variable(phi)) guards |= bit(Guard::link_assertion);
      if (is_a_signed_hash(phi)) guards |= bit(Guard::signed_hash);
    });
    for_each_statement(block, [&](gimple* statement) {
      guards |= statement_guards(statement, locals);
      calls |= is_real_call(statement);
    });
  }
  if (selects) guards |= bit(calls ? Guard::select : Guard::straight_select);
  guards |= tail_call_guards(locals);
  if (leans_on_constant_branch(locals) || missing_symbol_lies_on_dead_paths()) {
    guards |= bit(Guard::constant_branch);
  }
  return guards;
}

}  // namespace mlwrap::plugin
