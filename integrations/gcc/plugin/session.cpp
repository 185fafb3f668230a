#include "integrations/gcc/plugin/session.h"

#include "base/frame.h"
#include "integrations/gcc/plugin/guard_checks.h"
#include "integrations/gcc/plugin/measure.h"
#include "integrations/gcc/plugin/quoted_paths.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

void Session::end_front_end() {
  if (const auto paths = quoted_paths()) send_bytes(channel_, Frame::of(*paths).bytes());
  outcome_.front_end_us = stopwatch_.lap_us();
}

void Session::ask_for_plan() {
  std::vector<cgraph_node*> nodes;
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    if (node->inlined_to != nullptr || DECL_EXTERNAL(node->decl)) continue;
    index_by_declaration_[DECL_UID(node->decl)] = nodes.size();
    nodes.push_back(node);
  }
  const UnitFacts facts = measure(nodes);
  outcome_.functions.resize(facts.functions.size());
  if (!facts.functions.empty() && send_bytes(channel_, Frame::of(facts).bytes())) {
    plan_ = receive_frame(channel_).value_or(Frame{}).as<UnitPlan>().value_or(UnitPlan{});
  }
  plan_.functions.resize(facts.functions.size());
  gates_.emplace();
  outcome_.early_passes_us = stopwatch_.lap_us();
}

void Session::begin_function() {
  // A function that the compiler makes later, such as a SIMD clone, has no entry.
  const auto entry = index_by_declaration_.find(DECL_UID(current_function_decl));
  if (entry == index_by_declaration_.end()) return;
  const bool optimising = optimize > 0 && optimize_debug == 0;
  const FunctionPlan plan = optimising ? plan_.functions[entry->second] : FunctionPlan{};
  FunctionOutcome& outcome = outcome_.functions[entry->second];
  current_.emplace(Current{.outcome = outcome,
                           .mode = plan.mode,
                           .watched = plan.watched,
                           .ledger = {outcome, plan.watched}});
}

bool Session::allows(const opt_pass* pass) {
  if (!current_ || !gates_) return true;
  Current& current = *current_;
  const PassRow* row = gates_->row_of(pass);
  const bool first_rtl_pass = pass->type == RTL_PASS && !current.effort_set;
  if (row != nullptr && !current.guards_checked && (current.mode != kFullMode || current.watched)) {
    current.guards_checked = true;
    current.outcome.guards = option_guards() & ~plan_.waived_guards;
    if (with_guards(current.watched ? Mode{} : current.mode, current.outcome.guards) != kFullMode) {
      current.outcome.guards |= body_guards() & ~plan_.waived_guards;
    }
    current.mode = with_guards(current.mode, current.outcome.guards);
  }
  if (first_rtl_pass && current.guards_checked) {
    current.effort_set = true;
    current.outcome.refused_a_pass |= gates_->lower_effort(current.mode);
  }
  if (row != nullptr && current.mode[row->property] < row->level) {
    current.outcome.refused_a_pass = true;
    return false;
  }
  current.ledger.turn_to(gates_->step_of(pass));
  // Some passes, such as tailr, count on an earlier one having left the dominators behind.
  if (current.outcome.refused_a_pass && pass->type == GIMPLE_PASS && gimple_in_ssa_p(cfun)) {
    calculate_dominance_info(CDI_DOMINATORS);
  }
  return true;
}

void Session::end_function() {
  if (!current_ || !gates_) return;
  current_->ledger.close(current_->mode);
  gates_->restore_effort();
  current_.reset();
}

void Session::sign_object() const {
  if (outcome_.refused_a_pass() && flag_no_ident == 0 && asm_out_file != nullptr) {
    targetm.asm_out.output_ident(plan_.origin.c_str());
  }
}

void Session::report() const { send_bytes(channel_, Frame::of(outcome_).bytes()); }

}  // namespace mlwrap::plugin
