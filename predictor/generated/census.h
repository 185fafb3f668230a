// The structure that trees are seen to have.
#pragma once

#include <map>
#include <string>

#include "predictor/generated/specimen.h"

namespace mlwrap {

// By text, so that a grammar does not depend on the order in which words were first met.
using Tally = std::map<std::string, uint64_t>;

struct AttributeCensus {
  // The nodes that have it.
  uint64_t count = 0;
  Tally words;
  std::map<int64_t, uint64_t> numbers;
};

struct KindCensus {
  uint64_t count = 0;
  // Those of them that are roots, and those inside a block.
  uint64_t roots = 0;
  uint64_t in_blocks = 0;
  size_t most_children = 0;
  std::map<std::string, AttributeCensus> attributes;
  // The kinds of the nodes nearby, by what a test calls them: "1", "2", "3", "child", "next",
  // "link" and "user".
  std::map<std::string, Tally> neighbours;
};

using Census = std::map<std::string, KindCensus>;

inline constexpr size_t kCountedSlots = 3;

Census take_census(Specimens trees);

}  // namespace mlwrap
