#include "predictor/extras/quest.h"

#include <bit>
#include <cmath>
#include <ranges>

#include "predictor/extras/orders.h"

namespace mlwrap {
namespace {

const Extras kO3Loops{.loops_as_at_o3 = true};
const Extras kSurvey{.factor = 2};

// A loop is dropped if its first factor changes the function's cost by less than the first of
// these, or its first two by less than the second. One factor may happen to save just what it
// costs.
constexpr std::array kLeastEffects{1e-6, 1e-3};
// No clock would show less.
constexpr float kLeastSpeedup = 1.01F;
// Counts always favour the largest factor, and clocks seldom do. So the smallest that has this
// share of the best one's gain is timed.
constexpr float kEnoughOfTheGain = 0.7F;

Extras one_loop(uint32_t loop, uint8_t factor) { return {.loop_factors = {{loop, factor}}}; }

// The one that GCC takes when it is told this.
uint8_t effective(const LoopOutcome& loop, uint8_t factor) {
  return std::max<uint8_t>(loop.takes_any_factor ? factor : std::bit_floor(factor), 1);
}

}  // namespace

bool Quest::allows(const Extras& extras) const {
  return with_guards({.extras = extras}, guards).extras == extras;
}

std::optional<float> Quest::speedup_with(const Extras& extras) const {
  const auto found = std::ranges::find(loop_trials, extras, &Measured::extras);
  return found != loop_trials.end() ? std::optional(found->speedup) : std::nullopt;
}

uint8_t Quest::own_factor(uint32_t loop) const {
  const auto found = std::ranges::find(loops, loop, &LoopOutcome::number);
  return found != loops.end() ? found->factor : 1;
}

// None once the first ones have shown that the loop hardly runs.
std::vector<uint8_t> Quest::factors_to_try(const LoopOutcome& loop) const {
  std::vector<uint8_t> factors;
  for (uint8_t factor = 1; factor <= kLargestFactor; ++factor) {
    if (effective(loop, factor) == factor && factor != own_factor(loop.number))
      factors.push_back(factor);
  }
  double effect = 0;
  for (const auto& [factor, least] : std::views::zip(factors, kLeastEffects)) {
    const auto speedup = speedup_with(one_loop(loop.number, factor));
    if (!speedup) break;
    effect = std::max<double>(effect, std::abs(*speedup - 1));
    if (effect < least + (noise / plain_cost)) return {};
  }
  return factors;
}

std::optional<Extras> Quest::next_for_loops() const {
  if (!loops.empty()) {
    for (const Extras& first : {kO3Loops, kSurvey}) {
      if (allows(first) && !speedup_with(first)) return first;
    }
  }
  for (const LoopOutcome& loop : unrollable) {
    for (const uint8_t factor : factors_to_try(loop)) {
      if (Extras extras = one_loop(loop.number, factor); !speedup_with(extras)) return extras;
    }
  }
  return std::nullopt;
}

std::optional<Extras> Quest::next(size_t most_orders) const {
  if (given_up) return std::nullopt;
  auto for_loops = next_for_loops();
  if (by_order.size() >= std::min(most_orders, all_orders().size())) return for_loops;
  Extras order{.order = all_orders()[by_order.size()]};
  if (!allows(order) || (for_loops && loop_trials.size() <= by_order.size())) return for_loops;
  return order;
}

void Quest::book(const Extras& extras, float speedup, const FunctionOutcome* outcome) {
  if (!extras.order.empty()) return by_order.push_back(speedup);
  loop_trials.push_back({extras, speedup});
  if (extras != kSurvey || outcome == nullptr) return;
  unrollable = outcome->loops;
  std::erase_if(unrollable, [](const LoopOutcome& loop) { return loop.factor == 1; });
}

Speedups Quest::speedups() const {
  Speedups all{by_order, {}, speedup_with(kO3Loops).value_or(1)};
  for (const LoopOutcome& loop : unrollable) {
    const std::vector<uint8_t> factors = factors_to_try(loop);
    if (factors.empty() || !speedup_with(one_loop(loop.number, factors.back()))) continue;
    LoopSpeedups& found = all.loops.emplace_back(loop.number);
    for (uint8_t factor = 0; factor <= kLargestFactor; ++factor)
      found.by_factor[factor] =
          speedup_with(one_loop(loop.number, effective(loop, factor))).value_or(1);
  }
  return all;
}

std::vector<Extras> Quest::finalists() const {
  const Speedups found = speedups();
  Extras unrolled;
  for (const auto& [loop, by_factor] : found.loops) {
    const float best = std::ranges::max(by_factor);
    const auto* enough = std::ranges::find_if(
        by_factor, [&](float speedup) { return speedup - 1 >= kEnoughOfTheGain * (best - 1); });
    if (best >= kLeastSpeedup)
      unrolled.loop_factors.push_back({loop, static_cast<uint8_t>(enough - by_factor.begin())});
  }
  std::vector<Extras> list;
  if (unrolled.unrolls()) list.push_back(unrolled);
  if (found.with_o3_loops >= kLeastSpeedup) {
    list.push_back(kO3Loops);
    unrolled.loops_as_at_o3 = true;
    if (unrolled.unrolls()) list.push_back(unrolled);
  }
  const auto best = std::ranges::max_element(by_order);
  if (best != by_order.end() && *best >= kLeastSpeedup)
    list.push_back({.order = all_orders()[best - by_order.begin()]});
  return list;
}

}  // namespace mlwrap
