#include <algorithm>

#include "integrations/gcc/plugin/guard_checks.h"

#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {
namespace {

// Warnings that a pass after inlining can give, or that depend on what such a pass leaves.
constexpr std::array kOptimiserWarnings{
    OPT_Waggressive_loop_optimizations,
    OPT_Walloc_size_larger_than_,
    OPT_Walloc_zero,
    OPT_Walloca_larger_than_,
    OPT_Warray_bounds_,
    OPT_Wdangling_pointer_,
    OPT_Wdisabled_optimization,
    OPT_Wformat_overflow_,
    OPT_Wformat_truncation_,
    OPT_Wfree_nonheap_object,
    OPT_Winvalid_memory_model,
    OPT_Wmaybe_musttail_local_addr,
    OPT_Wmaybe_uninitialized,
    OPT_Wmismatched_dealloc,
    OPT_Wmismatched_new_delete,
    OPT_Wmusttail_local_addr,
    OPT_Wnonnull,
    OPT_Wnull_dereference,
    OPT_Wrestrict,
    OPT_Wreturn_local_addr,
    OPT_Wstack_protector,
    OPT_Wstrict_overflow,
    OPT_Wstrict_overflow_,
    OPT_Wstring_compare,
    OPT_Wstringop_overflow_,
    OPT_Wstringop_overread,
    OPT_Wstringop_truncation,
    OPT_Wsuggest_attribute_cold,
    OPT_Wsuggest_attribute_const,
    OPT_Wsuggest_attribute_malloc,
    OPT_Wsuggest_attribute_noreturn,
    OPT_Wsuggest_attribute_pure,
    OPT_Wsuggest_attribute_returns_nonnull,
    OPT_Wuninitialized,
    OPT_Wuse_after_free_,
    OPT_Wvector_operation_performance,
    OPT_Wvla_larger_than_,
    OPT_Wzero_length_bounds,
};

// Whether the warning is an error anywhere in the unit.
bool is_fatal(opt_code warning) {
  using diagnostics::kind;
  if (global_dc->m_inhibit_warnings) return false;
  for (const auto& pragma : global_dc->get_classification_history()) {
    if (pragma.kind == kind::error && pragma.option == warning) return true;
  }
  if (option_enabled(warning, lang_hooks.option_lang_mask(), &global_options) == 0) return false;
  // The only way to read what the command line made of a warning is to replace it.
  const kind given = global_dc->classify_diagnostic(warning, kind::unspecified, UNKNOWN_LOCATION);
  global_dc->classify_diagnostic(warning, given, UNKNOWN_LOCATION);
  return given == kind::error ||
         (given == kind::unspecified && global_dc->warning_as_error_requested_p());
}

// A frame holds the locals that are in memory, and the values that are spilled. Few values are
// alive at once: a word for every four statements is far above what real code spills.
bool frame_may_exceed(HOST_WIDE_INT limit) {
  HOST_WIDE_INT statements = 0;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) for_each_statement(block, [&](gimple*) { ++statements; });
  return cfun->calls_alloca || Locals().bytes() + (statements * UNITS_PER_WORD / 4) > limit / 2;
}

bool is_instrumented() {
  return flag_sanitize != 0 || flag_sanitize_coverage != 0 || profile_arc_flag != 0 ||
         flag_test_coverage != 0 || condition_coverage_flag != 0 || path_coverage_flag != 0 ||
         flag_harden_control_flow_redundancy != 0 || flag_harden_compares != 0 ||
         flag_harden_conditional_branches != 0 || flag_trapv != 0 || flag_tm != 0 ||
         flag_isolate_erroneous_paths_attribute != 0 || cfun->can_throw_non_call_exceptions;
}

}  // namespace

GuardSet option_guards() {
  // Pragmas have all been read by now, so the answers hold for the whole unit.
  static const bool fatal_warnings = std::ranges::any_of(kOptimiserWarnings, is_fatal);
  static const HOST_WIDE_INT frame_limit =
      std::min(is_fatal(OPT_Wframe_larger_than_) ? warn_frame_larger_than_size : HOST_WIDE_INT_MAX,
               is_fatal(OPT_Wstack_usage_) ? warn_stack_usage : HOST_WIDE_INT_MAX);

  GuardSet guards = 0;
  if (is_instrumented()) guards |= bit(Guard::instrumented);
  if (flag_profile_use != 0 || flag_auto_profile != 0 || flag_branch_probabilities != 0) {
    guards |= bit(Guard::feedback);
  }
  if (optimize_size != 0) guards |= bit(Guard::size);
  if (fatal_warnings) guards |= bit(Guard::fatal_warnings);
  if (frame_limit < INT_MAX && frame_may_exceed(frame_limit)) {
    guards |= bit(Guard::fatal_frame_limit);
  }
  return guards;
}

}  // namespace mlwrap::plugin
