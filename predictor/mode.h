// A mode: one value for each heuristic property, and any extras.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <algorithm>
#include <compare>
#include <tuple>

#include "predictor/extras/extras.h"
#include "predictor/properties.h"

namespace mlwrap {

struct Mode {
  std::array<uint8_t, kProperties.size()> values{};
  Extras extras{};

  constexpr uint8_t& operator[](Property property) { return values[index_of(property)]; }
  constexpr uint8_t operator[](Property property) const { return values[index_of(property)]; }

  // Keeps whatever passes either mode keeps.
  constexpr Mode& operator|=(const Mode& other) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = std::max(values[i], other.values[i]);
    return *this;
  }

  [[nodiscard]] Mode with(Extras others) const { return {values, std::move(others)}; }

  auto operator<=>(const Mode&) const = default;
  static auto fields(auto& self) { return std::tie(self.values, self.extras); }
};

inline Mode mode_in_column(uint8_t PropertyRow::* column) {
  Mode mode;
  for (const PropertyRow& row : kProperties) mode[row.id] = row.*column;
  return mode;
}

// No mode is constexpr: it holds vectors, and GCC 11 must be able to compile the plugin.
inline const Mode kFullMode = mode_in_column(&PropertyRow::max);

// The built-in modes, cheapest first.
enum class Tier : uint8_t { bare, lean, rich, full, count };

struct TierRow {
  Tier id;
  std::string_view name;
  Mode mode;
  // Against `full`, in the training rows: the extra instructions that the median program's hot
  // functions run, and the mean time of the passes after inlining.
  double slowdown;
  double compile_cost;
};

inline const std::array kTiers{
    TierRow{Tier::bare, "bare", mode_in_column(&PropertyRow::bare), 0.23, 0.21},
    TierRow{Tier::lean, "lean", mode_in_column(&PropertyRow::lean), 0.06, 0.31},
    TierRow{Tier::rich, "rich", mode_in_column(&PropertyRow::rich), 0.004, 0.55},
    TierRow{Tier::full, "full", kFullMode, 0, 1},
};

inline std::string_view tier_name_or(const Mode& mode, std::string_view otherwise) {
  const auto* tier = std::ranges::find(kTiers, mode, &TierRow::mode);
  return tier != kTiers.end() ? tier->name : otherwise;
}

}  // namespace mlwrap
