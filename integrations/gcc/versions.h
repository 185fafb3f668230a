// The releases of GCC against whose passes, warnings and options mlwrap's tables are checked. Any
// other gets neither the plugin nor slices.
#pragma once

namespace mlwrap::gcc {

inline constexpr int kOldestKnown = 11;
inline constexpr int kNewestKnown = 16;

constexpr bool is_known(int major) { return major >= kOldestKnown && major <= kNewestKnown; }

}  // namespace mlwrap::gcc
