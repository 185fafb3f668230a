#include "integrations/gcc/plugin/trees.h"

#include "integrations/gcc/plugin/block_nodes.h"

namespace mlwrap::plugin {
namespace {

// Operands are nested no deeper in any but generated code.
constexpr int kDeepestOperand = 16;

class GimpleNodes : BlockNodes {
 public:
  explicit GimpleNodes(CodeTree& tree) : BlockNodes(tree) {
    tree.line = DECL_SOURCE_LINE(current_function_decl);
    open("function");
    number("blocks", n_basic_blocks_for_fn(cfun) - NUM_FIXED_BLOCKS);
    number("parameters", list_length(DECL_ARGUMENTS(current_function_decl)));
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      add_block(block, [&] {
        add_list(lists::kPhis, [&] { for_each_phi(block, [&](gphi* phi) { add_phi(phi); }); });
        add_list(lists::kStatements,
                 [&] { for_each_statement(block, [&](gimple* one) { add_statement(one); }); });
      });
    }
    close();
    join_links();
  }

 private:
  void open_statement(gimple* statement) {
    open(gimple_code_name[gimple_code(statement)] + std::string_view("gimple_").size());
    known_as(key_of(statement));
  }

  void add_phi(gphi* phi) {
    open_statement(phi);
    add_operand(gimple_phi_result(phi), phi);
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) add_operand(gimple_phi_arg_def(phi, i));
    close();
  }

  void add_statement(gimple* statement) {
    open_statement(statement);
    if (auto* assignment = dyn_cast<gassign*>(statement)) {
      describe_assignment(assignment);
    } else if (auto* call = dyn_cast<gcall*>(statement)) {
      describe_call(call);
    } else if (auto* test = dyn_cast<gcond*>(statement)) {
      open(get_tree_code_name(gimple_cond_code(test)));
      add_operand(gimple_cond_lhs(test));
      add_operand(gimple_cond_rhs(test));
      close();
    } else if (auto* choice = dyn_cast<gswitch*>(statement)) {
      number("cases", gimple_switch_num_labels(choice));
      add_operand(gimple_switch_index(choice));
    } else if (auto* result = dyn_cast<greturn*>(statement)) {
      add_operand(gimple_return_retval(result));
    }
    close();
  }

  void describe_assignment(gassign* assignment) {
    flag("load", gimple_assign_load_p(assignment));
    flag("store", gimple_store_p(assignment));
    flag("volatile", gimple_has_volatile_ops(assignment));
    add_operand(gimple_assign_lhs(assignment), assignment);
    if (gimple_assign_single_p(assignment)) return add_operand(gimple_assign_rhs1(assignment));
    open(get_tree_code_name(gimple_assign_rhs_code(assignment)));
    describe_type(TREE_TYPE(gimple_assign_lhs(assignment)));
    for (unsigned i = 1; i < gimple_num_ops(assignment); ++i) add_operand(gimple_op(assignment, i));
    close();
  }

  void describe_call(gcall* call) {
    const int effects = gimple_call_flags(call);
    flag("builtin", !is_real_call(call));
    flag("indirect", is_real_call(call) && gimple_call_fndecl(call) == NULL_TREE);
    flag("noreturn", (effects & ECF_NORETURN) != 0);
    flag("pure", (effects & (ECF_PURE | ECF_CONST)) != 0);
    number("arguments", gimple_call_num_args(call));
    add_operand(gimple_call_lhs(call), call);
    for (unsigned i = 0; i < gimple_call_num_args(call); ++i) add_operand(gimple_call_arg(call, i));
  }

  void describe_type(tree type) {
    if (type == NULL_TREE) return;
    word("type", get_tree_code_name(TREE_CODE(type)));
    if (INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type)) number("bits", TYPE_PRECISION(type));
    flag("unsigned", INTEGRAL_TYPE_P(type) && TYPE_UNSIGNED(type));
  }

  // `setter` is the statement, if this is what it sets.
  void add_operand(tree operand, const gimple* setter = nullptr, int depth = 0) {
    open(operand == NULL_TREE ? "null" : get_tree_code_name(TREE_CODE(operand)));
    if (operand == NULL_TREE) return close();
    describe_type(TREE_TYPE(operand));
    if (TREE_CODE(operand) == SSA_NAME) {
      flag("parameter", SSA_NAME_IS_DEFAULT_DEF(operand));
      if (setter == nullptr) link_to(key_of(SSA_NAME_DEF_STMT(operand)));
    } else if (tree_fits_shwi_p(operand)) {
      number("value", std::clamp<int64_t>(tree_to_shwi(operand), INT32_MIN, INT32_MAX));
    } else if (VAR_P(operand)) {
      flag("global", is_global_var(operand));
      flag("constant", TREE_READONLY(operand));
    } else if (EXPR_P(operand) && depth < kDeepestOperand) {
      for (int i = 0; i < TREE_OPERAND_LENGTH(operand); ++i) {
        if (tree part = TREE_OPERAND(operand, i)) add_operand(part, nullptr, depth + 1);
      }
    }
    close();
  }
};

}  // namespace

std::vector<CodeTree> function_trees() {
  std::vector<CodeTree> trees(1);
  const GimpleNodes nodes(trees.front());
  return trees;
}

}  // namespace mlwrap::plugin
