#include "predictor/extras/search.h"

#include <cmath>

#include "predictor/names.h"
#include "predictor/statistics.h"

namespace mlwrap {
namespace {

// Booked for extras with which the program goes wrong, or the compiler has something to say.
constexpr float kRuinedSpeedup = 0.25F;

// Timings differ by this much with no more than where the code happens to lie.
constexpr double kLeastTimedSpeedup = 1.02;

// Null if a function of that name was compiled otherwise than asked.
const FunctionOutcome* outcome_of(const std::vector<Member>& members) {
  if (members.empty() || !std::ranges::all_of(members, &Member::was_pinned)) return nullptr;
  return &std::ranges::max_element(members, {}, [](const Member& member) {
            return member.facts().features[Feature::statements];
          })->outcome();
}

Result<> set_standard(ExtrasSearch& search, const Experiment& experiment) {
  Assignment plain = search.assignment([](size_t) { return Extras{}; });
  plain.watched = true;
  const auto trial = experiment(plain);
  if (!trial) return failure(trial.error());
  if (!trial->right) return failure(kWrongWithColdFunctionsBare);
  Members members = members_by_name(*trial);
  for (Quest& quest : search.quests) {
    const FunctionOutcome* outcome = outcome_of(members[quest.name]);
    quest.plain_cost = static_cast<float>(trial->cost_of(quest.name));
    quest.given_up = outcome == nullptr || quest.plain_cost <= 0;
    if (quest.given_up) continue;
    quest.guards = outcome->guards;
    quest.loops = outcome->loops;
  }
  search.other_cost = static_cast<float>(trial->cost_outside(search.quests));
  search.trials = 1;
  return {};
}

}  // namespace

ExtrasSearch ExtrasSearch::start(const SearchState& hot) {
  ExtrasSearch search{.quests = {}, .other_tolerance = hot.other_tolerance};
  for (const Subject& subject : hot.subjects)
    search.quests.push_back({subject.name, subject.symbol, subject.noise});
  return search;
}

size_t ExtrasSearch::unfinished(size_t most_orders) const {
  if (trials == 0) return quests.size();
  return std::ranges::count_if(
      quests, [&](const Quest& quest) { return quest.next(most_orders).has_value(); });
}

Assignment ExtrasSearch::assignment(const std::function<Extras(size_t)>& extras_of) const {
  Assignment assignment{.rest = {}, .watched = false};
  for (size_t i = 0; i < quests.size(); ++i)
    assignment.pins[quests[i].symbol] = kFullMode.with(extras_of(i));
  return assignment;
}

Result<> ExtrasSearch::advance(size_t most_orders, const Experiment& experiment) {
  if (trials == 0) return set_standard(*this, experiment);
  std::vector<Extras> next(quests.size());
  std::vector<size_t> all;
  for (size_t i = 0; i < quests.size(); ++i) {
    next[i] = quests[i].next(most_orders).value_or(Extras{});
    if (next[i] != Extras{}) all.push_back(i);
  }
  return try_in_halves(std::span(all), [&](std::span<const size_t> batch) -> Result<bool> {
    ++trials;
    const auto trial = experiment(
        assignment([&](size_t i) { return std::ranges::contains(batch, i) ? next[i] : Extras{}; }));
    if (!trial) return failure(trial.error());
    const double spill = trial->spill(quests, other_cost, other_tolerance);
    Members members = members_by_name(*trial);
    const auto outcome = [&](size_t i) { return outcome_of(members[quests[i].name]); };
    const bool right = trial->right && std::ranges::all_of(batch, outcome);
    if ((!right || spill > 0) && batch.size() > 1) return false;
    for (const size_t i : batch) {
      Quest& quest = quests[i];
      const double cost = trial->cost_of(quest.name) + spill;
      const auto speedup = cost > 0 ? static_cast<float>(quest.plain_cost / cost) : 1;
      quest.book(next[i], right ? speedup : kRuinedSpeedup, right ? outcome(i) : nullptr);
    }
    return true;
  });
}

Result<std::vector<Winner>> time_finalists(const ExtrasSearch& search, size_t pairs,
                                           const Experiment& timed) {
  // Heat 0 has no extras, and heat N has each function's Nth finalist.
  std::vector<std::vector<Extras>> entrants;
  size_t heats = 1;
  for (const Quest& quest : search.quests) {
    entrants.emplace_back(1).append_range(quest.finalists());
    heats = std::max(heats, entrants.back().size());
  }
  std::vector<std::vector<Costs>> times(heats);
  std::vector<bool> ruined(heats);
  for (size_t run = 0; heats > 1 && run < pairs * heats; ++run) {
    // Each round starts with another heat, so that none always follows the same one.
    const size_t heat = (run + (run / heats)) % heats;
    auto trial = timed(search.assignment(
        [&](size_t i) { return heat < entrants[i].size() ? entrants[i][heat] : Extras{}; }));
    if (!trial) return failure(trial.error());
    if (!trial->right) ruined[heat] = true;
    times[heat].push_back(std::move(trial->costs));
  }
  std::vector<Winner> winners(entrants.size());
  for (size_t i = 0; i < entrants.size() && !ruined[0]; ++i) {
    const std::string& name = search.quests[i].name;
    for (size_t heat = 1; heat < entrants[i].size(); ++heat) {
      std::vector<double> gains;
      for (auto&& [plain, other] : std::views::zip(times[0], times[heat]))
        gains.push_back(std::log((plain[name] + 1) / (other[name] + 1)));
      const double speedup = std::exp(trimmed_mean(gains));
      if (!ruined[heat] && speedup > std::max(winners[i].speedup, kLeastTimedSpeedup) &&
          signed_rank_p(gains) < kSignificance) {
        winners[i] = {entrants[i][heat], speedup};
      }
    }
  }
  return winners;
}

void add_speedups(const ExtrasSearch& search, Program& program) {
  for (const Quest& quest : search.quests) {
    Row* row = largest_row_named(program, quest.name);
    if (row != nullptr && quest.plain_cost > 0) row->speedups = quest.speedups();
  }
}

}  // namespace mlwrap
