#include "predictor/refine.h"

#include <format>

#include "base/digest.h"
#include "predictor/lessons.h"

namespace mlwrap {
namespace {

constexpr char kGateRows[] = {
#embed "gate.rows" suffix(, 0)
};

constexpr size_t kLeastHeldOut = 10;
// A smaller gain is not worth another model.
constexpr double kLeastWin = 0.002;

// By name, so that a function that one model was judged on never trains a later one.
bool is_held_out(const Row& row) { return static_cast<uint8_t>(digest_of(row.symbol)[0]) % 5 == 0; }

std::vector<Program> training_part(Programs programs) {
  std::vector<Program> part(programs.begin(), programs.end());
  for (Program& program : part) std::erase_if(program.rows, is_held_out);
  return part;
}

// In microseconds of compile time.
double cost_of(const Model& model, const Row& row, const Model& root, double heat) {
  const Mode mode = with_guards(model.mode_for(row.features, model.run_time_worth), row.guards);
  const Inputs inputs = root.scaling.inputs_for(row.features);
  double cost = 0;
  for (size_t s = 0; s < kStepCount; ++s) {
    if (kSteps[s].runs_in(mode)) {
      cost += row.step_us[s];
    } else if (row.effects[s] == Effect::changed) {
      const double gain = row.finding ? gain_from(row.finding->losses[s]) : root.gain_of(s, inputs);
      cost += root.run_time_worth * heat * gain * row.mandatory_us;
    }
  }
  return cost;
}

std::string objection_to(const Verdict& verdict, const Summary& allowed) {
  if (verdict.held_out < kLeastHeldOut) return "there are too few functions to judge it by";
  if (verdict.cost > 1 - kLeastWin) return "it is no better than the current model";
  const Summary& gate = verdict.on_gate;
  if (gate.mean_slowdown > std::max(kDefaultBudget, allowed.mean_slowdown) ||
      gate.worst_slowdown > std::max(kWorstBudgets * kDefaultBudget, allowed.worst_slowdown)) {
    return "it breaks the run-time budget";
  }
  return "";
}

}  // namespace

void LoggedRows::add(const CompileRecord& record) {
  if (record.ending != Ending::compiled) return;
  for (const auto& [facts, decision, outcome] :
       std::views::zip(record.facts.functions, record.decisions, record.outcome.functions)) {
    if (!outcome.is_labelled() && decision.share < 0) continue;
    const std::string key =
        std::format("{} {} {}", record.source, facts.symbol.name, facts.features[Feature::level]);
    Row& row = rows_[record.profile_id][key];
    if (outcome.is_labelled() || row.effects.empty()) row = Row::of(facts, outcome);
    row.share = decision.share;
  }
}

std::vector<Program> LoggedRows::programs() const {
  std::vector<Program> programs;
  programs.reserve(rows_.size());
  for (const auto& [profile, rows] : rows_) {
    programs.push_back(
        {.name = profile, .rows = rows | std::views::values | std::ranges::to<std::vector>()});
  }
  return programs;
}

Model refine(const Model& root, Programs programs) {
  const std::vector<Program> part = training_part(programs);
  const Lessons lessons(part, root.scaling);
  Model model = root;
  const std::vector<Sample> heat = lessons.heat();
  for (Scorer& member : model.heat) fit_weights(member, Link::mean, heat, kHeatPenalty);
  for (size_t s = 0; s < kStepCount; ++s) lessons.teach(model.steps[s], s);
  return model.sealed();
}

Verdict judge(const Model& candidate, const Model& current, const Model& root, Programs programs) {
  Verdict verdict;
  double candidate_cost = 1;
  double current_cost = 1;
  for (const Program& program : programs) {
    const std::vector<double> known_heats = heats_of(program);
    for (const auto& [row, known_heat] : std::views::zip(program.rows, known_heats)) {
      verdict.trained_on += is_held_out(row) ? 0 : 1;
      // Every model gives an unfamiliar function all passes.
      if (!is_held_out(row) || row.effects.empty() || !root.scaling.covers(row.features)) continue;
      ++verdict.held_out;
      const double heat =
          known_heat >= 0 ? known_heat : root.expected_heat(root.scaling.inputs_for(row.features));
      candidate_cost += cost_of(candidate, row, root, heat);
      current_cost += cost_of(current, row, root, heat);
    }
  }
  verdict.cost = candidate_cost / current_cost;
  verdict.on_gate = Summary::of(candidate, gate_programs());
  // A user who imported a model with a wider budget has chosen that budget.
  verdict.objection = objection_to(verdict, Summary::of(root, gate_programs()));
  return verdict;
}

Programs gate_programs() {
  static const std::vector<Program> programs = parse_rows("the shipped rows", kGateRows).value();
  return programs;
}

}  // namespace mlwrap
