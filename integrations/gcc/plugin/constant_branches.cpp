// Every value is presumed constant until it is shown to depend on the function's input:
//
//   static const int table[] = {1, 2, 3, 4};
//   for (int i = 0; i < 4; i++) sum += table[i];   // i, table[i] and sum stay constant
//   if (sum != 10) missing();                      // so this branch is reported
//
// With `i < n` the loop's length depends on input, and so do i and sum. The test `i < 4` is not
// reported, since it is sure to go both ways.
#include "integrations/gcc/plugin/constant_branches.h"

#include "integrations/gcc/plugin/symbols.h"
#include "integrations/gcc/plugin/value_sets.h"

namespace mlwrap::plugin {
namespace {

// Stopping early leaves too many values constant, which only guards more.
constexpr int kMostSweeps = 6;

class Dependence {
 public:
  explicit Dependence(Locals& locals)
      : locals_(locals), varies_(num_ssa_names), order_(n_basic_blocks_for_fn(cfun)) {
    bitmap_clear(varies_);
    order_.quick_grow(n_basic_blocks_for_fn(cfun));
    order_.truncate(pre_and_rev_post_order_compute(nullptr, order_.address(), false));
  }

  // Sets the index of each block that ends in one.
  void find_constant_branches(bitmap found) {
    for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
      changed_ = false;
      bitmap_clear(found);
      for (const int index : order_) {
        if (visit(BASIC_BLOCK_FOR_FN(cfun, index))) bitmap_set_bit(found, index);
      }
      if (bitmap_empty_p(found) || !changed_) return;
    }
  }

 private:
  // Returns whether the block ends in a branch that still looks constant.
  bool visit(basic_block block) {
    for_each_phi(block, [&](gphi* phi) {
      tree result = gimple_phi_result(phi);
      if (!varies(result) && phi_varies(phi)) mark(result);
    });
    for_each_statement(block, [&](gimple* statement) {
      tree result = NULL_TREE;
      ssa_op_iter at;
      FOR_EACH_SSA_TREE_OPERAND(result, statement, at, SSA_OP_DEF) {
        if (!varies(result) && result_varies(statement)) mark(result);
      }
    });
    gimple* last = last_nondebug_stmt(block);
    if (!is_branch(last)) return false;
    auto* test = dyn_cast<gcond*>(last);
    if (operand_varies(last)) return has_unreachable_arm(last);
    return test == nullptr || !counts_a_loop(test);
  }

  static bool is_branch(gimple* statement) {
    return statement != nullptr && (is_a<gcond*>(statement) || is_a<gswitch*>(statement));
  }

  bool varies(tree value) {
    return TREE_CODE(value) == SSA_NAME &&
           (SSA_NAME_IS_DEFAULT_DEF(value) || bitmap_bit_p(varies_, SSA_NAME_VERSION(value)));
  }

  void mark(tree value) {
    bitmap_set_bit(varies_, SSA_NAME_VERSION(value));
    changed_ = true;
  }

  bool operand_varies(gimple* statement) {
    tree operand = NULL_TREE;
    ssa_op_iter at;
    FOR_EACH_SSA_TREE_OPERAND(operand, statement, at, SSA_OP_USE) {
      if (varies(operand)) return true;
    }
    return false;
  }

  bool ends_in_constant_branch(basic_block block) {
    gimple* last = block != nullptr ? last_nondebug_stmt(block) : nullptr;
    return is_branch(last) && !operand_varies(last);
  }

  // A phi also depends on the branch that chooses its argument.
  bool phi_varies(gphi* phi) {
    bool all_same = true;
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      if (varies(gimple_phi_arg_def(phi, i))) return true;
      all_same &= uncopied(gimple_phi_arg_def(phi, i)) == uncopied(gimple_phi_arg_def(phi, 0));
    }
    if (all_same) return false;
    basic_block block = gimple_bb(phi);
    class loop* home = block->loop_father;
    if (home->header != block) {
      return !ends_in_constant_branch(get_immediate_dominator(CDI_DOMINATORS, block));
    }
    // Only a test that every turn reaches can fix the number of turns.
    edge back = nullptr;
    edge_iterator at;
    FOR_EACH_EDGE(back, at, block->preds) {
      if (!flow_bb_inside_loop_p(home, back->src)) continue;
      for (basic_block step = back->src;; step = get_immediate_dominator(CDI_DOMINATORS, step)) {
        if (loop_exits_from_bb_p(home, step) && ends_in_constant_branch(step)) return false;
        if (step == block) break;
      }
    }
    return true;
  }

  bool result_varies(gimple* statement) {
    if (gimple_has_volatile_ops(statement) || is_a<gasm*>(statement)) return true;
    if (auto* call = dyn_cast<gcall*>(statement)) {
      const bool known = gimple_call_internal_p(call) || gimple_call_builtin_p(call);
      if (!known || (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) == 0) return true;
      for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
        tree argument = gimple_call_arg(call, i);
        if (TREE_CODE(argument) == ADDR_EXPR && memory_varies(TREE_OPERAND(argument, 0)))
          return true;
      }
    } else if (gimple_assign_load_p(statement) && memory_varies(gimple_assign_rhs1(statement))) {
      return true;
    }
    return operand_varies(statement);
  }

  // Memory behind a pointer counts as constant here: the pointer itself is an operand.
  bool memory_varies(tree reference) {
    tree base = get_base_address(reference);
    if (base == NULL_TREE || !DECL_P(base) || TREE_CODE(base) == CONST_DECL) return false;
    if (VAR_P(base) && is_global_var(base)) return ctor_for_folding(base) == error_mark_node;
    return !VAR_P(base) || !locals_.may_vanish(base);
  }

  // The exit test of a loop on its own counter, as in `i < 4` or `++i != 4`.
  static bool counts_a_loop(gcond* test) {
    class loop* home = gimple_bb(test)->loop_father;
    tree value = gimple_cond_lhs(test);
    if (loop_outer(home) == nullptr || !loop_exits_from_bb_p(home, gimple_bb(test)) ||
        TREE_CODE(value) != SSA_NAME || leaves_for_good(test)) {
      return false;
    }
    gimple* source = SSA_NAME_DEF_STMT(uncopied(value));
    if (is_gimple_assign(source) && !gimple_assign_load_p(source) &&
        TREE_CODE(gimple_assign_rhs1(source)) == SSA_NAME) {
      source = SSA_NAME_DEF_STMT(uncopied(gimple_assign_rhs1(source)));
    }
    return is_a<gphi*>(source) && gimple_bb(source) == home->header;
  }

  // An arm that never returns is an assertion, not the end of a loop.
  static bool leaves_for_good(gcond* test) {
    basic_block block = gimple_bb(test);
    return EDGE_COUNT(EDGE_SUCC(block, 0)->dest->succs) == 0 ||
           EDGE_COUNT(EDGE_SUCC(block, 1)->dest->succs) == 0;
  }

  Locals& locals_;
  auto_sbitmap varies_;
  auto_vec<int> order_;
  bool changed_ = false;
};

}  // namespace

bool leans_on_constant_branch(Locals& locals) {
  auto_bitmap branches;
  Dependence(locals).find_constant_branches(branches);
  return !bitmap_empty_p(branches) && missing_symbol_depends_on(branches);
}

}  // namespace mlwrap::plugin
