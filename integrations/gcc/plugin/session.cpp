#include "integrations/gcc/plugin/session.h"

#include "base/frame.h"

#include "integrations/gcc/plugin/measure.h"
#include "integrations/gcc/plugin/prefix_checks.h"
#include "integrations/gcc/plugin/quoted_paths.h"

#include "integrations/gcc/plugin/front_end.h"

namespace mlwrap::plugin {
namespace {

// A link reads each body only when its turn comes. A clone has its original's.
void load_bodies() {
  cgraph_node* node = nullptr;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    cgraph_node* original = node;
    while (original->clone_of != nullptr) original = original->clone_of;
    if (DECL_STRUCT_FUNCTION(original->decl) == nullptr) original->get_untransformed_body();
  }
}

}  // namespace

void Session::end_front_end() {
  if (const auto paths = in_lto_p ? std::nullopt : quoted_paths())
    send_bytes(channel_, Frame::of(*paths).bytes());
  outcome_.front_end_us = stopwatch_.lap_us();
}

void Session::ask_for_plan() {
  if (in_lto_p) load_bodies();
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
  surroundings_.emplace(Gates(), channel_, plan_.waived_guards, shows_trees_);
  outcome_.early_passes_us = stopwatch_.lap_us();
}

void Session::begin_function() {
  // A function that the compiler makes later, such as a SIMD clone, has no entry.
  const auto entry = index_by_declaration_.find(DECL_UID(current_function_decl));
  if (entry == index_by_declaration_.end() || !surroundings_) return;
  const bool optimising = optimize > 0 && optimize_debug == 0;
  current_.emplace(*surroundings_, optimising ? plan_.functions[entry->second] : FunctionPlan{},
                   outcome_.functions[entry->second]);
}

void Session::end_function() {
  if (current_) current_->end();
  current_.reset();
}

void Session::sign_object() const {
  if (outcome_.refused_a_pass() && flag_no_ident == 0 && asm_out_file != nullptr) {
    targetm.asm_out.output_ident(plan_.origin.c_str());
  }
}

void Session::report() {
  if (!in_lto_p && pch_file != nullptr) end_front_end();
  const Remarks remarks{.against_prefix = in_lto_p ? "" : objection_to_prefix(),
                        .diagnosed = warningcount + werrorcount + errorcount > 0};
  send_bytes(channel_, Frame::of(remarks).bytes() + Frame::of(outcome_).bytes());
}

}  // namespace mlwrap::plugin
