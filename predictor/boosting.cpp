// Fits a scorer's trees: each is grown on the gradient that the earlier ones leave.
#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "predictor/scorer.h"

namespace mlwrap {
namespace {

constexpr size_t kBins = 16;
// No input is above it, so a node that does not split sends all to its first child.
constexpr float kNoSplit = 1e6;
// A leaf with little curvature would otherwise take a wild Newton step.
constexpr double kLargestStep = 2;

// One input of all samples, cut into bins that hold about equally many.
struct BinnedInput {
  std::vector<float> thresholds;
  std::vector<uint8_t> bins;

  BinnedInput(std::span<const Sample> samples, size_t input) {
    std::vector<float> values;
    for (const Sample& sample : samples) values.push_back((*sample.inputs)[input]);
    std::vector<float> sorted = values;
    std::ranges::sort(sorted);
    // Most counts are mostly 0, so the bins are spent on what is above the least value.
    const auto above = std::ranges::upper_bound(sorted, sorted.front()) - 1;
    for (size_t bin = 0; bin + 1 < kBins; ++bin) {
      const float value = above[(sorted.end() - above) * bin / (kBins - 1)];
      const auto next = std::ranges::upper_bound(sorted, value);
      if (next != sorted.end() && (thresholds.empty() || thresholds.back() < value)) {
        thresholds.push_back(std::midpoint(value, *next));
      }
    }
    for (const float value : values) {
      bins.push_back(std::ranges::lower_bound(thresholds, value) - thresholds.begin());
    }
  }
};

struct Sums {
  double gradient = 0;
  double curvature = 0;
  double weight = 0;

  void operator+=(const Sums& other) {
    gradient += other.gradient;
    curvature += other.curvature;
    weight += other.weight;
  }
  Sums operator-(const Sums& other) const {
    return {gradient - other.gradient, curvature - other.curvature, weight - other.weight};
  }
};

struct Split {
  double gain = 0;
  uint32_t input = 0;
  size_t last_bin = kBins;
};

class Grower {
 public:
  Grower(std::span<const Sample> samples, const Boosting& boosting) : boosting_(boosting) {
    for (size_t i = 0; i < samples.front().inputs->size(); ++i) columns_.emplace_back(samples, i);
  }

  // `slopes` has one entry for each sample. Leaves each sample's leaf in `places`.
  Tree grow(std::span<const Sums> slopes, std::mt19937& random, std::vector<uint32_t>& places) {
    std::vector<uint32_t> inputs;
    for (uint32_t input = 0; input < columns_.size(); ++input) {
      if (random() < boosting_.input_share * std::mt19937::max()) inputs.push_back(input);
    }
    Tree tree;
    places.assign(slopes.size(), 0);
    for (int depth = 0; depth < boosting_.depth; ++depth) {
      std::vector<Split> splits(size_t{1} << depth);
      for (const uint32_t input : inputs) improve(splits, input, slopes, places);
      for (const auto& [gain, input, last_bin] : splits) {
        tree.inputs.push_back(input);
        tree.thresholds.push_back(gain > 0 ? columns_[input].thresholds[last_bin] : kNoSplit);
      }
      for (size_t i = 0; i < places.size(); ++i) {
        const Split& split = splits[places[i]];
        places[i] = (2 * places[i]) + (columns_[split.input].bins[i] > split.last_bin ? 1 : 0);
      }
    }
    std::vector<Sums> leaves(size_t{1} << boosting_.depth);
    for (size_t i = 0; i < places.size(); ++i) leaves[places[i]] += slopes[i];
    for (const Sums& leaf : leaves) {
      const double step = -leaf.gradient / (leaf.curvature + boosting_.penalty);
      tree.leaves.push_back(boosting_.rate * std::clamp(step, -kLargestStep, kLargestStep));
    }
    return tree;
  }

 private:
  [[nodiscard]] double merit(const Sums& sums) const {
    return sums.gradient * sums.gradient / (sums.curvature + boosting_.penalty);
  }

  void improve(std::vector<Split>& splits, uint32_t input, std::span<const Sums> slopes,
               const std::vector<uint32_t>& places) const {
    const BinnedInput& column = columns_[input];
    std::vector<std::array<Sums, kBins>> histograms(splits.size());
    for (size_t i = 0; i < places.size(); ++i) histograms[places[i]][column.bins[i]] += slopes[i];
    for (size_t node = 0; node < splits.size(); ++node) {
      Sums all;
      for (const Sums& bin : histograms[node]) all += bin;
      Sums below;
      for (size_t bin = 0; bin < column.thresholds.size(); ++bin) {
        below += histograms[node][bin];
        const Sums above = all - below;
        const double gain = merit(below) + merit(above) - merit(all);
        if (gain > splits[node].gain &&
            std::min(below.weight, above.weight) >= boosting_.least_weight) {
          splits[node] = {gain, input, bin};
        }
      }
    }
  }

  const Boosting& boosting_;
  std::vector<BinnedInput> columns_;
};

}  // namespace

void fit_trees(Scorer& scorer, Link link, std::span<const Sample> samples, const Boosting& boosting,
               uint32_t seed) {
  if (samples.empty()) return;
  Grower grower(samples, boosting);
  std::mt19937 random(seed);
  std::vector<double> scores;
  for (const Sample& sample : samples) scores.push_back(scorer.score(*sample.inputs));
  std::vector<Sums> slopes(samples.size());
  std::vector<uint32_t> places;
  for (int count = 0; count < boosting.trees; ++count) {
    for (size_t i = 0; i < samples.size(); ++i) {
      const double mean = expected(link, scores[i]);
      const double weight = samples[i].weight;
      slopes[i] = {weight * (mean - samples[i].target),
                   weight * mean * (link == Link::odds ? 1 - mean : 1), weight};
    }
    const Tree& tree = scorer.trees.emplace_back(grower.grow(slopes, random, places));
    for (size_t i = 0; i < samples.size(); ++i) scores[i] += tree.leaves[places[i]];
  }
}

}  // namespace mlwrap
