// Made-up training rows, in which loops are hot and only a few steps help.
#pragma once

#include <random>

#include "predictor/rows.h"

namespace mlwrap {

inline constexpr size_t kHelpfulStep = step_index(Property::combine, 1);
// It changes every function, and helps none.
inline constexpr size_t kUselessStep = step_index(Property::pre, 1);
// It helps those with bit operations, and leaves the others as they are.
inline constexpr size_t kBitStep = step_index(Property::idioms, 1);

inline Features features_with(uint32_t loops, uint32_t bit_ops) {
  Features features;
  features[Feature::statements] = 100;
  features[Feature::loops] = loops;
  features[Feature::bit_ops] = bit_ops;
  return features;
}

inline Program made_up_program(unsigned seed) {
  std::mt19937 random(seed);
  Program program{.name = "program-" + std::to_string(seed), .fixed_us = 1000, .rows = {}};
  for (int i = 0; i < 200; ++i) {
    const bool hot = i % 4 == 0;
    const bool bits = random() % 2 == 0;
    Row row{.symbol = "f" + std::to_string(i),
            .features = features_with(hot ? 1 + (random() % 4) : 0, bits ? 10 : 0),
            .share = hot ? 0.02F : 0,
            .mandatory_us = 1000,
            .effects = std::vector(kStepCount, Effect::none)};
    row.step_us.fill(30);
    row.effects[kHelpfulStep] = row.effects[kUselessStep] = Effect::changed;
    if (bits) row.effects[kBitStep] = Effect::changed;
    if (hot) {
      Finding& finding = row.finding.emplace(Finding{.best = {}});
      finding.best[Property::combine] = 1;
      finding.best[Property::idioms] = bits ? 1 : 0;
      finding.losses[kHelpfulStep] = 0.1F;
      finding.losses[kBitStep] = bits ? 0.1F : 0;
      finding.tier_losses[index_of(Tier::bare)] = bits ? 0.3F : 0.1F;
    }
    program.rows.push_back(std::move(row));
  }
  return program;
}

inline std::vector<Program> made_up_programs(unsigned count) {
  return std::views::iota(0U, count) | std::views::transform(made_up_program) |
         std::ranges::to<std::vector>();
}

}  // namespace mlwrap
