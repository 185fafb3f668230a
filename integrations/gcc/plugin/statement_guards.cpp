#include "integrations/gcc/plugin/statement_guards.h"

#include "integrations/gcc/plugin/symbols.h"

namespace mlwrap::plugin {
namespace {

bool names_floating_point(gimple* statement) {
  for (unsigned i = 0; i < gimple_num_ops(statement); ++i) {
    tree operand = gimple_op(statement, i);
    if (operand != NULL_TREE && TREE_TYPE(operand) != NULL_TREE &&
        FLOAT_TYPE_P(TREE_TYPE(operand))) {
      return true;
    }
  }
  return false;
}

// Otherwise every operation is rounded as IEEE 754 says, wherever the optimiser moves it.
bool rounding_depends_on_optimiser() {
  const auto fuses = [](tree type) {
    return direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_BOTH);
  };
  const flt_eval_method evaluation = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
  return flag_unsafe_math_optimizations != 0 || flag_associative_math != 0 ||
         flag_reciprocal_math != 0 || flag_finite_math_only != 0 || flag_signed_zeros == 0 ||
         flag_trapping_math == 0 || flag_rounding_math != 0 || flag_signaling_nans != 0 ||
         (evaluation != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT &&
          evaluation != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16) ||
         (flag_fp_contract_mode != FP_CONTRACT_OFF &&
          (fuses(float_type_node) || fuses(double_type_node)));
}

GuardSet assembly_guards(gasm* assembly) {
  const unsigned outputs = gimple_asm_noutputs(assembly);
  const unsigned operands = outputs + gimple_asm_ninputs(assembly);
  // A compiler barrier assembles to nothing.
  if (operands == 0 && gimple_asm_string(assembly)[0] == '\0') return 0;
  for (unsigned i = 0; i < operands; ++i) {
    tree operand = i < outputs ? gimple_asm_output_op(assembly, i)
                               : gimple_asm_input_op(assembly, i - outputs);
    const char* constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
    if (constraint[strspn(constraint, "=+&%r0123456789")] != '\0') {
      return bit(Guard::assembly_memory);
    }
  }
  return bit(Guard::assembly);
}

// A volatile read, or the result of an unknown function, that is tested straight away.
bool is_unforeseeable(tree value) {
  if (TREE_CODE(value) != SSA_NAME) return false;
  gimple* source = SSA_NAME_DEF_STMT(value);
  if (is_gimple_assign(source) && gimple_assign_load_p(source))
    return gimple_has_volatile_ops(source);
  if (is_gimple_assign(source)) return is_unforeseeable(gimple_assign_rhs1(source));
  tree callee = is_gimple_call(source) ? gimple_call_fndecl(source) : NULL_TREE;
  return callee != NULL_TREE && is_unknown_function(callee) && gimple_vdef(source) != NULL_TREE;
}

// Whether a branch that the optimiser might decide stands just before the block.
bool may_prove_dead(basic_block block) {
  basic_block above = get_immediate_dominator(CDI_DOMINATORS, block);
  while (above != nullptr && single_succ_p(above)) {
    above = get_immediate_dominator(CDI_DOMINATORS, above);
  }
  if (above == nullptr) return false;
  auto* test = safe_dyn_cast<gcond*>(last_nondebug_stmt(above));
  return test == nullptr || !is_unforeseeable(gimple_cond_lhs(test));
}

bool declared_in_main_file(tree declaration) {
  const char* file = DECL_SOURCE_FILE(declaration);
  return file != nullptr && strcmp(file, main_input_filename) == 0;
}

// `if (impossible) link_error();` is an old way to assert. Its callee is declared on the spot,
// or takes nothing and is hidden in a header's macro or inline function.
bool looks_like_link_assertion(gcall* call, tree callee) {
  if (!is_unknown_function(callee) || !may_be_missing(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
      DECL_ARTIFICIAL(callee)) {
    return false;
  }
  const location_t place = gimple_location(call);
  const char* file = LOCATION_FILE(place);
  const bool hidden =
      from_macro_expansion_at(place) || file == nullptr || strcmp(file, main_input_filename) != 0;
  return (declared_in_main_file(callee) || (hidden && gimple_call_num_args(call) == 0)) &&
         may_prove_dead(gimple_bb(call));
}

GuardSet builtin_guards(gcall* call, built_in_function builtin) {
  switch (builtin) {
    case BUILT_IN_CONSTANT_P:
    case BUILT_IN_OBJECT_SIZE:
#if BUILDING_GCC_MAJOR >= 12
    case BUILT_IN_DYNAMIC_OBJECT_SIZE:
#endif
      return bit(Guard::constant_test);
    case BUILT_IN_FRAME_ADDRESS:
    case BUILT_IN_RETURN_ADDRESS:
    case BUILT_IN_APPLY:
    case BUILT_IN_APPLY_ARGS:
    case BUILT_IN_LONGJMP:
    case BUILT_IN_EH_RETURN:
    case BUILT_IN_UNWIND_INIT:
    case BUILT_IN_INIT_TRAMPOLINE:
      return bit(Guard::unusual_frame);
    case BUILT_IN_PREFETCH:
      for (unsigned i = 1; i < gimple_call_num_args(call); ++i) {
        if (TREE_CODE(gimple_call_arg(call, i)) != INTEGER_CST) return bit(Guard::intrinsic);
      }
      return 0;
    case BUILT_IN_MALLOC:
    case BUILT_IN_MEMCMP:
    case BUILT_IN_SNPRINTF:
    case BUILT_IN_SPRINTF:
    case BUILT_IN_STPCPY:
    case BUILT_IN_STRCAT:
    case BUILT_IN_STRCHR:
    case BUILT_IN_STRCMP:
    case BUILT_IN_STRCPY:
    case BUILT_IN_STRLEN:
    case BUILT_IN_STRNCMP:
    case BUILT_IN_STRNLEN:
      return is_named_already(gimple_call_fndecl(call)) ? 0 : bit(Guard::string_call);
    default:
      break;
  }
  // Folded, pow(x, 2) needs no -lm, and sin(1) is rounded by the compiler, not the library.
  const bool maths = !stdarg_p(gimple_call_fntype(call)) && names_floating_point(call);
  return maths ? bit(Guard::helper_call) : 0;
}

GuardSet call_guards(gcall* call) {
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE) return 0;
  if (has_attribute(callee, "error") || has_attribute(callee, "warning")) {
    return bit(Guard::error_call);
  }
  if (fndecl_built_in_p(callee, BUILT_IN_MD)) return bit(Guard::intrinsic);
  if (fndecl_built_in_p(callee, BUILT_IN_NORMAL)) {
    return builtin_guards(call, DECL_FUNCTION_CODE(callee));
  }
  return looks_like_link_assertion(call, callee) ? bit(Guard::link_assertion) : 0;
}

GuardSet assignment_guards(gimple* assignment, Locals& locals) {
  tree target = gimple_assign_lhs(assignment);
  tree source = gimple_assign_rhs1(assignment);
  switch (gimple_assign_rhs_code(assignment)) {
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case EXACT_DIV_EXPR:
      // Kernels and firmware lack libgcc's wide division, and count on its being narrowed.
      return INTEGRAL_TYPE_P(TREE_TYPE(target)) && TYPE_PRECISION(TREE_TYPE(target)) > BITS_PER_WORD
                 ? bit(Guard::helper_call)
                 : 0;
    case ADDR_EXPR: {
      // A table of operations in a local, of which only some are ever read.
      tree symbol = get_base_address(TREE_OPERAND(source, 0));
      tree holder = local_behind(target);
      return holder != NULL_TREE && locals.may_vanish(holder) && may_be_missing(symbol)
                 ? bit(Guard::link_assertion)
                 : 0;
    }
    default:
      return 0;
  }
}

}  // namespace

GuardSet statement_guards(gimple* statement, Locals& locals) {
  if (auto* assembly = dyn_cast<gasm*>(statement)) return assembly_guards(assembly);
  GuardSet guards = 0;
  if (auto* call = dyn_cast<gcall*>(statement)) guards = call_guards(call);
  if (is_gimple_assign(statement)) guards = assignment_guards(statement, locals);
  if (names_floating_point(statement) && rounding_depends_on_optimiser()) {
    guards |= bit(Guard::floating_point);
  }
  return guards;
}

}  // namespace mlwrap::plugin
