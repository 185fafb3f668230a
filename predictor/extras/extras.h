// Extras: the part of a mode that gives hot code other work than the plain compiler does
// (docs/extras.md).
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/table.h"

namespace mlwrap {

// The passes that can be put in another order. Stored: never renumber.
enum class Phase : uint8_t { ccp, pre, dce, forwprop, copyprop, mergephi, count };

struct PhaseRow {
  Phase id;
  // As in GCC's dumps, without the number of the run.
  std::string_view name;
  // The run whose settings the phase takes.
  const char* pass;
};

inline constexpr std::array kPhases{
    PhaseRow{Phase::ccp, "ccp", "tree-ccp3"},
    PhaseRow{Phase::pre, "pre", "tree-pre"},
    PhaseRow{Phase::dce, "dce", "tree-dce4"},
    PhaseRow{Phase::forwprop, "forwprop", "tree-forwprop3"},
    PhaseRow{Phase::copyprop, "copyprop", "tree-copyprop2"},
    PhaseRow{Phase::mergephi, "mergephi", "tree-mergephi3"},
};
static_assert(follows_its_enum(kPhases));

// No phase twice. Empty for the compiler's own runs.
using PhaseOrder = std::vector<Phase>;

// A factor is the number of copies of a loop's body. As in GCC's pragma, 0 means the same as 1.
inline constexpr uint8_t kLargestFactor = 16;
// Leaves the choice to the compiler.
inline constexpr uint8_t kOwnFactor = 255;

struct LoopFactor {
  // GCC's number for the loop within its function.
  uint32_t loop = 0;
  uint8_t factor = kOwnFactor;

  auto operator<=>(const LoopFactor&) const = default;
  static auto fields(auto& self) { return std::tie(self.loop, self.factor); }
};

struct Extras {
  // For each innermost loop that has none of its own.
  uint8_t factor = kOwnFactor;
  // In the order of the loops.
  std::vector<LoopFactor> loop_factors{};
  PhaseOrder order{};
  bool loops_as_at_o3 = false;
  // The model is to choose, once the compiler has code to show it.
  bool learned_factors = false;
  bool learned_order = false;

  [[nodiscard]] constexpr bool unrolls() const {
    return factor != kOwnFactor || !loop_factors.empty() || learned_factors;
  }
  [[nodiscard]] uint8_t factor_of(uint32_t loop) const {
    const auto own = std::ranges::find(loop_factors, loop, &LoopFactor::loop);
    return own != loop_factors.end() ? own->factor : factor;
  }

  auto operator<=>(const Extras&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.factor, self.loop_factors, self.order, self.loops_as_at_o3,
                    self.learned_factors, self.learned_order);
  }
};

}  // namespace mlwrap
