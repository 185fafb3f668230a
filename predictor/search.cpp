#include "predictor/search.h"

#include <algorithm>
#include <span>
#include <utility>

#include "predictor/names.h"

namespace mlwrap {
namespace {

// A change is kept unless a time is worse by more than its tolerance, against the best so far or
// against the plain compiler. The second comparison keeps small losses from adding up.
constexpr double kCompileTolerance = 0.01;

// Of the run time of all the functions that were compiled.
constexpr double kSearchedShare = 0.002;

// Booked for a step without which the program goes wrong.
constexpr float kRuin = 1;

// Nothing if one of them was compiled otherwise than asked.
std::optional<FunctionOutcome> joint_outcome(const std::vector<Member>& members) {
  FunctionOutcome sum;
  sum.traces.resize(kStepCount);
  for (const Member& member : members) {
    const FunctionOutcome& one = member.outcome();
    if (!member.was_pinned() || one.traces.size() != kStepCount) return std::nullopt;
    sum.guards |= one.guards;
    sum.mandatory_us += one.mandatory_us;
    sum.mandatory_load += one.mandatory_load;
    for (size_t s = 0; s < kStepCount; ++s) {
      sum.step_us[s] += one.step_us[s];
      sum.traces[s].effect = std::max(sum.traces[s].effect, one.traces[s].effect);
      sum.traces[s].load += one.traces[s].load;
    }
  }
  return members.empty() ? std::nullopt : std::optional(sum);
}

// No clock can show 1% of one function's compile. So each step's time with every pass is scaled by
// the amount of code that the step was given now.
float compile_us(const FunctionOutcome& now, const FunctionOutcome& plain) {
  const auto scaled = [](double us, double load, double plain_load) {
    return us * load / std::max(plain_load, 1.0);
  };
  double sum = scaled(plain.mandatory_us, now.mandatory_load, plain.mandatory_load);
  for (size_t s = 0; s < kStepCount; ++s) {
    sum += scaled(plain.step_us[s], now.traces[s].load, plain.traces[s].load);
  }
  return static_cast<float>(sum);
}

template <class Measure>
double spread(const std::vector<Trial>& runs, Measure measure) {
  const auto [least, most] = std::ranges::minmax_element(runs, {}, measure);
  return measure(*most) - measure(*least);
}

class Search {
 public:
  Search(SearchState& state, bool timed, const Experiment& experiment,
         const std::function<Result<>()>& checkpoint)
      : state_(state), timed_(timed), experiment_(experiment), checkpoint_(checkpoint) {}

  Result<> run() {
    Result<> going;
    while (going && !state_.subjects.empty() && state_.tiers_tried < kTiers.size()) {
      going = try_tier().and_then(checkpoint_);
    }
    while (going) {
      std::vector<Subject*> batch;
      for (Subject& subject : state_.subjects) {
        pass_over_idle_steps(subject);
        if (subject.steps_left > 0) batch.push_back(&subject);
      }
      if (batch.empty()) return checkpoint_();
      going = try_in_halves(std::span(batch), std::bind_front(&Search::try_next_steps, this));
    }
    return going;
  }

 private:
  // All other functions are bare, which makes each trial's build quicker.
  template <class ModeOf>
  Result<Trial> try_modes(ModeOf mode_of) {
    Assignment assignment{.rest = {}};
    for (const Subject& subject : state_.subjects)
      assignment.pins[subject.symbol] = mode_of(subject);
    ++state_.trials;
    return experiment_(assignment);
  }

  Result<> try_tier() {
    const TierRow& tier = kTiers[state_.tiers_tried];
    const auto trial = try_modes([&](const Subject&) { return tier.mode; });
    if (!trial) return failure(trial.error());
    if (!trial->right && tier.id == Tier::full) return failure(kWrongWithColdFunctionsBare);
    Members members = members_by_name(*trial);
    for (Subject& subject : state_.subjects) {
      const auto outcome = joint_outcome(members[subject.name]);
      const auto cost = static_cast<float>(trial->cost_of(subject.name));
      subject.finding.tier_losses[index_of(tier.id)] = trial->right ? cost : 2 * subject.plain_cost;
      if (outcome) subject.guards |= outcome->guards;
      if (tier.id == Tier::full) set_standard(subject, outcome, cost);
    }
    state_.other_cost = static_cast<float>(trial->cost_outside(state_.subjects));
    ++state_.tiers_tried;
    return {};
  }

  static void set_standard(Subject& subject, const std::optional<FunctionOutcome>& outcome,
                           float cost) {
    if (!outcome || cost <= 0) return give_up(subject);
    subject.plain = *outcome;
    subject.traces = outcome->traces;
    subject.plain_cost = subject.best_cost = subject.last_cost = cost;
    subject.best_compile_us = compile_us(*outcome, *outcome);
    for (float& loss : subject.finding.tier_losses) loss = (loss / cost) - 1;
  }

  static void give_up(Subject& subject) {
    subject.given_up = true;
    subject.steps_left = 0;
    subject.finding.best = subject.proven = kFullMode;
  }

  // A step that a guard keeps, or that changed nothing, needs no trial.
  static void pass_over_idle_steps(Subject& subject) {
    for (; subject.steps_left > 0; --subject.steps_left) {
      const auto [property, level] = kSteps[subject.steps_left - 1];
      if (level == kFullMode[property]) subject.last_cost = subject.best_cost;
      const bool guarded = with_guards({}, subject.guards)[property] >= level;
      const bool changes = subject.traces[subject.steps_left - 1].effect == Effect::changed;
      if (guarded) continue;
      if (changes) return;
      if (subject.finding.best[property] == level) --subject.finding.best[property];
    }
  }

  static Mode next_mode(const Subject& subject) {
    const auto [property, level] = kSteps[subject.steps_left - 1];
    Mode mode = subject.finding.best;
    mode[property] = level - 1;
    return mode;
  }

  // Returns whether the trial could be judged.
  Result<bool> try_next_steps(std::span<Subject* const> batch) {
    const auto trial = try_modes([&](const Subject& subject) {
      return std::ranges::count(batch, &subject) != 0 ? next_mode(subject) : subject.proven;
    });
    if (!trial) return failure(trial.error());
    const double spill = trial->spill(state_.subjects, state_.other_cost, state_.other_tolerance);
    if ((!trial->right || spill > 0) && batch.size() > 1) return false;
    Members members = members_by_name(*trial);
    for (Subject* subject : batch) {
      if (!trial->right) {
        subject->finding.best = subject->proven;
        subject->finding.losses[--subject->steps_left] = kRuin;
      } else if (const auto outcome = joint_outcome(members[subject->name])) {
        const double cost = trial->cost_of(subject->name) + spill;
        if (judge(*subject, *outcome, static_cast<float>(cost)))
          state_.other_cost += static_cast<float>(spill);
      } else {
        give_up(*subject);
      }
    }
    return checkpoint_().transform([] { return true; });
  }

  // Returns whether the change is kept.
  bool judge(Subject& subject, const FunctionOutcome& outcome, float cost) const {
    const Mode mode = next_mode(subject);
    const float time = compile_us(outcome, subject.plain);
    const float plain_time = compile_us(subject.plain, subject.plain);
    subject.finding.losses[--subject.steps_left] =
        (cost - std::exchange(subject.last_cost, cost)) / subject.plain_cost;
    if ((needs_a_clock(kSteps[subject.steps_left].property) && !timed_) ||
        cost > (std::min(subject.best_cost, subject.plain_cost) * (1 + kRunTolerance)) +
                   subject.noise ||
        time > std::min(subject.best_compile_us, plain_time) * (1 + kCompileTolerance)) {
      return false;
    }
    subject.finding.best = subject.proven = mode;
    subject.finding.best_loss = (cost / subject.plain_cost) - 1;
    subject.best_cost = cost;
    subject.best_compile_us = time;
    subject.traces = outcome.traces;
    return true;
  }

  SearchState& state_;
  bool timed_;
  const Experiment& experiment_;
  const std::function<Result<>()>& checkpoint_;
};

}  // namespace

SearchState SearchState::start(const std::vector<Trial>& plain_runs, size_t most_functions) {
  const Trial& plain = plain_runs.front();
  SearchState state;
  double total = 0;
  for (const auto& [name, members] : members_by_name(plain)) {
    const auto cost_in = [&name](const Trial& run) { return run.cost_of(name); };
    total += cost_in(plain);
    if (cost_in(plain) <= 0 || !joint_outcome(members)) continue;
    state.subjects.push_back({.name = name,
                              .symbol = members.front().facts().symbol.name,
                              .plain_cost = static_cast<float>(cost_in(plain)),
                              .noise = static_cast<float>(spread(plain_runs, cost_in))});
  }
  std::erase_if(state.subjects,
                [&](const Subject& one) { return one.plain_cost < kSearchedShare * total; });
  std::ranges::stable_sort(state.subjects, std::greater(), &Subject::plain_cost);
  state.subjects.resize(std::min(state.subjects.size(), most_functions));
  const auto outside = [&](const Trial& run) { return run.cost_outside(state.subjects); };
  state.other_tolerance =
      static_cast<float>((kRunTolerance * plain.total()) + (2 * spread(plain_runs, outside)));
  return state;
}

size_t SearchState::steps_left() const {
  size_t left = 0;
  for (const Subject& subject : subjects) left += subject.steps_left;
  return left;
}

Assignment SearchState::best_modes() const {
  Assignment assignment;
  for (const Subject& subject : subjects) assignment.pins[subject.symbol] = subject.finding.best;
  return assignment;
}

Result<> search(SearchState& state, bool timed, const Experiment& experiment,
                const std::function<Result<>()>& checkpoint) {
  return Search(state, timed, experiment, checkpoint).run();
}

Program rows_from(const Trial& plain, const SearchState& state) {
  Program program;
  for (const CompileRecord& unit : plain.units) {
    program.fixed_us += unit.outcome.front_end_us + unit.outcome.early_passes_us;
  }
  for (const auto& [name, members] : members_by_name(plain)) {
    // The linker picks any one of several copies, so each has an equal chance to be the hot one.
    const double cost = plain.cost_of(name) / static_cast<double>(members.size());
    for (const Member& member : members) {
      program.rows.push_back(Row::of(member.facts(), member.outcome()));
      program.rows.back().share = static_cast<float>(cost / plain.total());
    }
  }
  for (const Subject& subject : state.subjects) {
    Row* row = largest_row_named(program, subject.name);
    if (row == nullptr || subject.given_up || subject.steps_left > 0) continue;
    row->finding = subject.finding;
    row->guards |= subject.guards;
  }
  return program;
}

}  // namespace mlwrap
