// A step is what one value of a property adds to the value below it. Steps are what is timed,
// searched and predicted.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <string>

#include "predictor/mode.h"

namespace mlwrap {

struct Step {
  Property property;
  // The step runs if the property's value is at least this.
  uint8_t level;

  [[nodiscard]] constexpr bool runs_in(const Mode& mode) const { return mode[property] >= level; }
  // As in "DCE.MAXPASS=2".
  [[nodiscard]] std::string name() const {
    return std::string(kProperties[index_of(property)].name) + "=" + std::to_string(level);
  }
};

inline constexpr size_t kStepCount = [] {
  size_t count = 0;
  for (const PropertyRow& row : kProperties) count += row.max;
  return count;
}();

template <class T>
using PerStep = std::array<T, kStepCount>;

// By property, and then by level.
inline constexpr PerStep<Step> kSteps = [] {
  PerStep<Step> steps{};
  auto* next = steps.begin();
  for (const PropertyRow& row : kProperties) {
    for (uint8_t level = 1; level <= row.max; ++level) *next++ = {row.id, level};
  }
  return steps;
}();

constexpr size_t step_index(Property property, uint8_t level) {
  size_t index = level - 1;
  for (size_t i = 0; i < index_of(property); ++i) index += kProperties[i].max;
  return index;
}

constexpr bool is_one_of(Property property, std::initializer_list<Property> properties) {
  return std::ranges::find(properties, property) != properties.end();
}

// Its passes leave the code as it is, but change what later passes do.
constexpr bool acts_through_others(Property property) {
  return is_one_of(property,
                   {Property::alias, Property::summary, Property::regalloc, Property::shrinkwrap});
}

// It changes how fast instructions run rather than how many do, so counting them cannot judge it.
constexpr bool needs_a_clock(Property property) {
  return is_one_of(property, {Property::ifcvt, Property::layout, Property::sched});
}

}  // namespace mlwrap
