#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/table.h"

namespace mlwrap {

// How far an object may differ from the plain compiler's. Stored: never renumber.
enum class Policy : uint8_t { exact, full, balanced, fast, count };

struct PolicyRow {
  Policy id;
  std::string_view name;
};

inline constexpr std::array kPolicies{
    PolicyRow{Policy::exact, "exact"},
    PolicyRow{Policy::full, "full"},
    PolicyRow{Policy::balanced, "balanced"},
    PolicyRow{Policy::fast, "fast"},
};
static_assert(follows_its_enum(kPolicies));

constexpr bool may_skip_passes(Policy policy) {
  return policy == Policy::balanced || policy == Policy::fast;
}

}  // namespace mlwrap
