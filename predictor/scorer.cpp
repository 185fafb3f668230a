#include "predictor/scorer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace mlwrap {

float Scorer::score(const Inputs& inputs) const {
  float sum = std::transform_reduce(weights.begin(), weights.end(), inputs.begin(), bias);
  for (const Tree& tree : trees) {
    size_t node = 0;
    while (node < tree.inputs.size()) {
      node =
          (2 * node) + 1 + static_cast<size_t>(inputs[tree.inputs[node]] > tree.thresholds[node]);
    }
    sum += tree.leaves[node - tree.inputs.size()];
  }
  return sum;
}

bool Scorer::fits(size_t inputs) const {
  const auto whole = [&](const Tree& tree) {
    return std::has_single_bit(tree.leaves.size()) &&
           tree.inputs.size() == tree.leaves.size() - 1 &&
           tree.thresholds.size() == tree.inputs.size() &&
           std::ranges::all_of(tree.inputs, [&](uint32_t input) { return input < inputs; });
  };
  return (weights.empty() || weights.size() == inputs) && std::ranges::all_of(trees, whole);
}

double expected(Link link, double score) {
  const double power = std::exp(std::clamp<double>(score, -kLargestScore, kLargestScore));
  return link == Link::odds ? power / (1 + power) : power;
}

}  // namespace mlwrap
