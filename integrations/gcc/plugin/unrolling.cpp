#include "integrations/gcc/plugin/unrolling.h"

#include "integrations/gcc/plugin/trees.h"

#include "integrations/gcc/plugin/rtl.h"

namespace mlwrap::plugin {
namespace {

// In the order of their numbers.
std::vector<loop_p> innermost_loops() {
  std::vector<loop_p> found;
  for (unsigned number = 1; number < number_of_loops(cfun); ++number) {
    loop_p one = get_loop(cfun, number);
    if (one != nullptr && one->inner == nullptr) found.push_back(one);
  }
  return found;
}

}  // namespace

bool is_the_unroller(const opt_pass* pass) {
  static const opt_pass* const unroller = g->get_passes()->get_pass_by_name("rtl-loop2_unroll");
  return pass == unroller;
}

bool user_forbids_unrolling() { return OPTION_SET_P(flag_unroll_loops) && flag_unroll_loops == 0; }

std::vector<CodeTree> loop_trees() {
  std::vector<CodeTree> trees;
  for (loop_p one : innermost_loops()) trees.push_back(loop_tree(one));
  return trees;
}

std::vector<LoopOutcome> list_loops() {
  std::vector<LoopOutcome> loops;
  for (loop_p one : innermost_loops())
    loops.push_back({.number = static_cast<uint32_t>(one->num), .line = line_of(one)});

  return loops;
}

bool set_factors(const Extras& extras, GuardSet guards) {
  bool any = false;
  for (loop_p one : innermost_loops()) {
    const uint8_t factor = extras.factor_of(one->num);
    // Among copies of a select that is still a branch, jumps could be threaded, and then stay.
    const bool must_stay = (guards & bit(Guard::straight_select)) != 0 &&
                           num_loop_branches(one) > get_loop_exit_edges(one).length();
    if (factor == kOwnFactor || must_stay) continue;
    one->unroll = std::max<uint8_t>(factor, 1);
    any = true;
  }
  return any;
}

void note_factors(std::vector<LoopOutcome>& loops) {
  for (LoopOutcome& outcome : loops) {
    const auto* one = get_loop(cfun, outcome.number);
    if (one == nullptr || one->lpt_decision.decision == LPT_NONE) continue;
    outcome.factor = one->lpt_decision.times + 1;
    outcome.takes_any_factor = one->lpt_decision.decision == LPT_UNROLL_CONSTANT;
  }
}

}  // namespace mlwrap::plugin
