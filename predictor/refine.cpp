#include "predictor/refine.h"

#include <cmath>
#include <format>
#include <functional>

#include "base/digest.h"
#include "predictor/lessons.h"

namespace mlwrap {
namespace {

constexpr char kGateRows[] = {
#embed "gate.rows" suffix(, 0)
};

constexpr double kLargestWorthChange = 4;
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

// Both in microseconds of compile time.
struct Cost {
  double passes = 1;
  // The worth of the steps that were skipped, but would have changed their function.
  double risk = 0;
};

// Labelled functions, with the price of skipping each step. The root sets the prices, so that no
// candidate sets its own.
class Exam {
 public:
  Exam(Programs programs, const Model& root, bool held_out) {
    for (const Program& program : programs) {
      for (const auto& [row, heat] : std::views::zip(program.rows, heats_of(program))) {
        // Every model gives an unfamiliar function all passes.
        if (is_held_out(row) == held_out && !row.effects.empty() &&
            root.scaling.covers(row.features)) {
          questions_.push_back({&row, prices_for(row, heat, root)});
        }
      }
    }
  }

  [[nodiscard]] size_t size() const { return questions_.size(); }

  [[nodiscard]] Cost cost_of(const Model& model) const {
    Cost cost;
    for (const auto& [row, prices] : questions_) {
      const Mode mode =
          with_guards(model.mode_for(row->features, model.run_time_worth), row->guards);
      for (size_t s = 0; s < kStepCount; ++s) {
        if (kSteps[s].runs_in(mode)) {
          cost.passes += row->step_us[s];
        } else {
          cost.risk += prices[s];
        }
      }
    }
    return cost;
  }

 private:
  static PerStep<float> prices_for(const Row& row, double heat, const Model& root) {
    const Inputs inputs = root.scaling.inputs_for(row.features);
    if (heat < 0) heat = root.expected_heat(inputs);
    PerStep<float> prices{};
    for (size_t s = 0; s < kStepCount; ++s) {
      if (row.effects[s] != Effect::changed) continue;
      const double gain = row.finding ? gain_from(row.finding->losses[s]) : root.gain_of(s, inputs);
      prices[s] = root.run_time_worth * heat * gain * row.mandatory_us;
    }
    return prices;
  }

  std::vector<std::pair<const Row*, PerStep<float>>> questions_;
};

// What it has learned is spent on compile time: it takes as much risk as the root, and no more.
void match_risk(Model& model, const Model& root, const Exam& exam) {
  const double allowed = exam.cost_of(root).risk;
  double factor = 1;
  for (double step = kLargestWorthChange; exam.size() > 0 && step > 1.02;) {
    model.run_time_worth = root.run_time_worth * factor;
    step = std::sqrt(step);
    factor *= exam.cost_of(model).risk < allowed ? 1 / step : step;
  }
  model.run_time_worth = root.run_time_worth * factor;
  model.unseen_run_time_worth = root.unseen_run_time_worth * factor;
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
    // With no time, its features were only estimated from its source.
    if (!outcome.is_labelled() && (decision.share < 0 || outcome.mandatory_us == 0)) continue;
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
  match_risk(model, root, Exam(programs, root, false));
  return model.sealed();
}

Verdict judge(const Model& candidate, const Model& current, const Model& root, Programs programs) {
  Verdict verdict;
  const Exam exam(programs, root, true);
  verdict.trained_on = std::ranges::count_if(all_rows(programs), std::not_fn(is_held_out));
  verdict.held_out = exam.size();
  const Cost ours = exam.cost_of(candidate);
  const Cost theirs = exam.cost_of(current);
  verdict.pass_time = ours.passes / theirs.passes;
  verdict.cost = (ours.passes + ours.risk) / (theirs.passes + theirs.risk);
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
