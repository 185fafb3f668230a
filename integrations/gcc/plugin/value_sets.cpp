#include <ranges>
#include <vector>

#include "integrations/gcc/plugin/value_sets.h"

namespace mlwrap::plugin {
namespace {

// These keep the search linear in the size of the function.
constexpr size_t kMostPhis = 64;
constexpr size_t kMostOperations = 4;
constexpr int kMostTestsAbove = 32;
// Jump threading can follow a state machine further than the search below does.
constexpr size_t kFewestStates = 5;

// Empty if the value can be anything else.
std::vector<tree> constants_of(tree value) {
  std::vector<tree> constants;
  hash_set<tree> seen;
  for (std::vector<tree> pending{value}; !pending.empty();) {
    tree next = uncopied(pending.back());
    pending.pop_back();
    if (seen.add(next)) continue;
    if (is_gimple_min_invariant(next)) {
      constants.push_back(next);
      continue;
    }
    auto* phi = TREE_CODE(next) == SSA_NAME ? dyn_cast<gphi*>(SSA_NAME_DEF_STMT(next)) : nullptr;
    if (phi == nullptr || seen.elements() - constants.size() > kMostPhis) return {};
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      pending.push_back(gimple_phi_arg_def(phi, i));
  }
  return constants;
}

// Null unless the statement is a branch on a comparison with constants.
tree operand_of(gimple* statement) {
  if (auto* choice = safe_dyn_cast<gswitch*>(statement)) return gimple_switch_index(choice);
  auto* test = safe_dyn_cast<gcond*>(statement);
  return test != nullptr && TREE_CODE(gimple_cond_rhs(test)) == INTEGER_CST ? gimple_cond_lhs(test)
                                                                            : NULL_TREE;
}

// The casts, and the operations with a constant, that lead to the value. The last comes first.
std::vector<gimple*> steps_to(tree value) {
  std::vector<gimple*> steps;
  while (value != NULL_TREE && TREE_CODE(value) == SSA_NAME && steps.size() < kMostOperations) {
    gimple* step = SSA_NAME_DEF_STMT(uncopied(value));
    if (!is_gimple_assign(step)) break;
    const gimple_rhs_class kind = gimple_assign_rhs_class(step);
    if (kind != GIMPLE_UNARY_RHS &&
        (kind != GIMPLE_BINARY_RHS || TREE_CODE(gimple_assign_rhs2(step)) != INTEGER_CST)) {
      break;
    }
    steps.push_back(step);
    value = gimple_assign_rhs1(step);
  }
  return steps;
}

// The one value that decides the branch, as `state` does in `int flag = state == 1; if (flag)`.
tree tested_value(gimple* statement) {
  const std::vector<gimple*> steps = steps_to(operand_of(statement));
  tree value = steps.empty() ? operand_of(statement) : gimple_assign_rhs1(steps.back());
  return value != NULL_TREE ? uncopied(value) : NULL_TREE;
}

edge arm_for(gimple* branch, tree constant) {
  const std::vector<gimple*> steps = steps_to(operand_of(branch));
  for (gimple* step : std::views::reverse(steps)) {
    const tree_code code = gimple_assign_rhs_code(step);
    tree type = TREE_TYPE(gimple_assign_lhs(step));
    constant = gimple_assign_rhs_class(step) == GIMPLE_UNARY_RHS
                   ? fold_unary(code, type, constant)
                   : fold_binary(code, type, constant, gimple_assign_rhs2(step));
    if (constant == NULL_TREE) return nullptr;
  }
  if (auto* test = dyn_cast<gcond*>(branch)) {
    constant =
        fold_binary(gimple_cond_code(test), boolean_type_node, constant, gimple_cond_rhs(test));
  }
  return constant != NULL_TREE ? find_taken_edge(gimple_bb(branch), constant) : nullptr;
}

}  // namespace

bool has_unreachable_arm(gimple* branch) {
  tree value = tested_value(branch);
  std::vector<tree> constants = value != NULL_TREE ? constants_of(value) : std::vector<tree>();
  if (constants.empty()) return false;
  basic_block block = gimple_bb(branch);
  if (constants.size() >= kFewestStates && bb_loop_depth(block) > 0) return true;
  for (int step = 0; step < kMostTestsAbove && block != nullptr; ++step) {
    gimple* above = single_pred_p(block) ? last_nondebug_stmt(single_pred(block)) : nullptr;
    if (tested_value(above) == value) {
      std::erase_if(constants, [&](tree constant) {
        return arm_for(above, constant) != single_pred_edge(block);
      });
    }
    block = get_immediate_dominator(CDI_DOMINATORS, block);
  }
  hash_set<edge> taken;
  for (tree constant : constants) {
    if (edge arm = arm_for(branch, constant)) taken.add(arm);
  }
  return taken.elements() < EDGE_COUNT(gimple_bb(branch)->succs);
}

}  // namespace mlwrap::plugin
