// A learned function of a vector of inputs: a weighted sum, plus regression trees.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mlwrap {

using Inputs = std::vector<float>;

// A complete binary tree, in the order of a heap: node N leads to 2N+1 and, if the input is above
// the threshold, to 2N+2.
struct Tree {
  std::vector<uint32_t> inputs;
  std::vector<float> thresholds;
  std::vector<float> leaves;
};

struct Scorer {
  float bias = 0;
  // One for each input, or none.
  std::vector<float> weights{};
  std::vector<Tree> trees{};

  [[nodiscard]] float score(const Inputs& inputs) const;
  [[nodiscard]] bool fits(size_t inputs) const;
};

// What a score is the logarithm of: the odds of a target of 0 or 1, or the mean of an amount.
enum class Link : uint8_t { odds, mean };

// Scores are cut off here, so that no sum of their powers overflows.
inline constexpr float kLargestScore = 30;

// The expected target.
double expected(Link link, double score);

struct Sample {
  const Inputs* inputs;
  double target;
  double weight = 1;
};

struct Boosting {
  int trees;
  int depth;
  double rate;
  // The least weight on either side of a split.
  double least_weight;
  double penalty;
  // The share of the inputs that each tree may use.
  double input_share;
};

// Each adds to the scorer what makes the samples likelier, and keeps what it knew where they say
// little. The same arguments always give the same result.
void fit_bias(Scorer& scorer, Link link, std::span<const Sample> samples);
void fit_weights(Scorer& scorer, Link link, std::span<const Sample> samples, double penalty);
void fit_trees(Scorer& scorer, Link link, std::span<const Sample> samples, const Boosting& boosting,
               uint32_t seed);

}  // namespace mlwrap
