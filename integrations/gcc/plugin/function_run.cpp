#include "integrations/gcc/plugin/function_run.h"

#include "base/frame.h"
#include "integrations/gcc/plugin/guard_checks.h"
#include "integrations/gcc/plugin/phases.h"
#include "integrations/gcc/plugin/trees.h"
#include "integrations/gcc/plugin/unrolling.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

FunctionRun::FunctionRun(Surroundings& surroundings, const FunctionPlan& plan,
                         FunctionOutcome& outcome)
    : around_(surroundings),
      outcome_(outcome),
      mode_(plan.mode),
      watched_(plan.watched),
      ledger_(outcome, plan.watched) {}

bool FunctionRun::gate(const opt_pass* pass, bool open) {
  if (in_order_) return open;
  if (std::exchange(unroller_ran_, false)) note_factors(outcome_.loops);
  const PassRow* row = around_.gates.row_of(pass);
  if (row != nullptr && !std::exchange(begun_, true)) begin_optional_passes();
  if (row != nullptr && !mode_.extras.order.empty() && is_a_phase(*row)) {
    if (is_the_place_for_phases(*row)) {
      ledger_.turn_to(around_.gates.step_of(pass));
      run_order();
    }
    return false;
  }
  if (is_the_unroller(pass) && mode_[Property::unroll] != 0) open = prepare_unroller(open);
  if (!open) return false;
  if (row == nullptr || mode_[row->property] >= row->level) return admit(pass);
  outcome_.refused_a_pass = true;
  return false;
}

void FunctionRun::begin_optional_passes() {
  if (mode_ != kFullMode || watched_) check_guards();
  Extras& extras = mode_.extras;
  if (around_.shows_trees && gimple_in_ssa_p(cfun))
    send_bytes(around_.channel, Frame::of(Trees{function_trees()}).bytes());
  if (std::exchange(extras.learned_order, false)) extras.order = ask_model(function_trees).order;
  if (extras.loops_as_at_o3) outcome_.refused_a_pass |= around_.gates.raise_effort(outcome_.guards);
  outcome_.refused_a_pass |= !extras.order.empty();
}

void FunctionRun::check_guards() {
  GuardSet& guards = outcome_.guards;
  guards = option_guards() & ~around_.waived_guards;
  if (with_guards(watched_ ? Mode{} : mode_, guards) != kFullMode)
    guards |= body_guards() & ~around_.waived_guards;
  mode_ = with_guards(mode_, guards);
}

void FunctionRun::run_order() {
  in_order_ = true;
  run_phases(mode_.extras.order);
  in_order_ = false;
}

// With its gate forced open, the unroller touches only the loops that were given a factor.
bool FunctionRun::prepare_unroller(bool open) {
  Extras& extras = mode_.extras;
  if (!open && !extras.unrolls() && !around_.shows_trees) return false;
  // From here on the unroller must run. Asking for a loop's line narrows GCC's data flow to that
  // loop, and only the unroller widens it again.
  outcome_.loops = list_loops();
  unroller_ran_ = true;
  if (outcome_.loops.empty()) return true;
  if (around_.shows_trees) send_bytes(around_.channel, Frame::of(Trees{loop_trees()}).bytes());
  if (extras.learned_factors && !user_forbids_unrolling()) {
    for (const LoopFactor& chosen : ask_model(loop_trees).loop_factors) {
      if (extras.factor_of(chosen.loop) == kOwnFactor) extras.loop_factors.push_back(chosen);
    }
    std::ranges::sort(extras.loop_factors);
  }
  outcome_.refused_a_pass |= set_factors(extras, outcome_.guards);
  return true;
}

bool FunctionRun::admit(const opt_pass* pass) {
  if (pass->type == RTL_PASS && begun_ && !std::exchange(effort_lowered_, true))
    outcome_.refused_a_pass |= around_.gates.lower_effort(mode_);
  ledger_.turn_to(around_.gates.step_of(pass));
  // Some passes, such as tailr, count on an earlier one having left the dominators behind.
  if (outcome_.refused_a_pass && pass->type == GIMPLE_PASS && gimple_in_ssa_p(cfun))
    calculate_dominance_info(CDI_DOMINATORS);
  return true;
}

Extras FunctionRun::ask_model(std::vector<CodeTree> (*make_trees)()) {
  Stopwatch stopwatch(CLOCK_MONOTONIC);
  stopwatch.lap_us();
  if (!send_bytes(around_.channel, Frame::of(Question{make_trees()}).bytes())) return {};
  const Frame reply = receive_frame(around_.channel).value_or(Frame{});
  outcome_.asking_us += stopwatch.lap_us();
  return reply.as<Answer>().value_or(Answer{}).extras;
}

void FunctionRun::end() {
  ledger_.close(mode_);
  around_.gates.restore_effort();
  outcome_.extras = std::move(mode_.extras);
  outcome_.extras.learned_factors = outcome_.extras.learned_order = false;
  std::erase_if(outcome_.extras.loop_factors, [&](const LoopFactor& pinned) {
    return std::ranges::count(outcome_.loops, pinned.loop, &LoopOutcome::number) == 0;
  });
}

}  // namespace mlwrap::plugin
