#include "integrations/gcc/plugin/guard_checks.h"

#include "integrations/gcc/plugin/fatal_warnings.h"
#include "integrations/gcc/plugin/locals.h"

namespace mlwrap::plugin {
namespace {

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
#if BUILDING_GCC_MAJOR >= 12
         flag_harden_compares != 0 || flag_harden_conditional_branches != 0 ||
#endif
#if BUILDING_GCC_MAJOR >= 14
         condition_coverage_flag != 0 || flag_harden_control_flow_redundancy != 0 ||
#endif
#if BUILDING_GCC_MAJOR >= 15
         path_coverage_flag != 0 ||
#endif
         flag_test_coverage != 0 || flag_trapv != 0 || flag_tm != 0 ||
         flag_isolate_erroneous_paths_attribute != 0 || cfun->can_throw_non_call_exceptions;
}

}  // namespace

GuardSet option_guards() {
  // Pragmas have all been read by now, so the answers hold for the whole unit.
  static const bool fatal_warnings = an_optimiser_warning_is_fatal();
  static const HOST_WIDE_INT frame_limit =
      std::min(is_fatal("-Wframe-larger-than=") ? warn_frame_larger_than_size : HOST_WIDE_INT_MAX,
               is_fatal("-Wstack-usage=") ? warn_stack_usage : HOST_WIDE_INT_MAX);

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
