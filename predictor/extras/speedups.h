// What the search measured for one hot function: its cost with every pass, over its cost with an
// extra.
#pragma once

#include "predictor/extras/extras.h"

namespace mlwrap {

struct LoopSpeedups {
  uint32_t loop = 0;
  // Of the whole function, with every other loop as the compiler would have it.
  std::array<float, kLargestFactor + 1> by_factor{};
};

struct Speedups {
  // For the first so many of `all_orders`.
  std::vector<float> by_order;
  // Those that ran, and that GCC can unroll.
  std::vector<LoopSpeedups> loops;
  float with_o3_loops = 1;
};

}  // namespace mlwrap
