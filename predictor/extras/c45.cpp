#include "predictor/extras/c45.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace mlwrap {
namespace {

// With thousands of features to choose from, smaller leaves fit nothing but chance.
constexpr uint32_t kSmallestLeaf = 5;
// C4.5's usual confidence, and the normal deviate for it.
constexpr double kConfidence = 0.25;
constexpr double kDeviate = 0.6745;

constexpr double kRounding = 1e-6;

using Counts = std::vector<uint32_t>;

// The errors to expect of a leaf, at the upper end of what so many in training allow.
double pessimistic_errors(double instances, double errors) {
  if (errors == 0) return instances * (1 - std::pow(kConfidence, 1 / instances));
  const double rate = std::min((errors + 0.5) / instances, 1.0);
  const double weight = kDeviate * kDeviate / instances;
  return instances *
         (rate + (weight / 2) + std::sqrt(weight * ((rate * (1 - rate)) + (weight / 4)))) /
         (1 + weight);
}

struct Cut {
  uint32_t column = 0;
  float threshold = 0;
  // Both in bits, over all the instances.
  double gain = 0;
  double information = 0;
};

class TreeLearner {
 public:
  TreeLearner(std::span<const Column* const> columns, std::span<const uint8_t> labels)
      : columns_(columns), weighted_logs_(labels.size() + 1) {
    for (size_t n = 1; n < weighted_logs_.size(); ++n) weighted_logs_[n] = n * std::log2(n);
    for (const uint8_t label : labels) {
      if (label != kNoClass) classes_ = std::max<size_t>(classes_, label + 1);
    }
    grow({labels.begin(), labels.end()}, 0);
  }

  DecisionTree take() { return std::move(tree_); }

 private:
  // Adds the subtree for the instances that have a label, and gives its pessimistic errors.
  double grow(const std::vector<uint8_t>& labels, int depth) {
    Counts counts(classes_);
    for (const uint8_t label : labels) {
      if (label != kNoClass) ++counts[label];
    }
    const uint32_t all = std::reduce(counts.begin(), counts.end());
    const auto commonest = std::ranges::max_element(counts);
    const size_t own = tree_.nodes.size();
    tree_.nodes.push_back({static_cast<uint8_t>(commonest - counts.begin())});
    const double as_a_leaf = pessimistic_errors(all, all - *commonest);
    const bool may_split = *commonest < all && depth < kDeepestDecision;
    const auto split = may_split ? best_split(labels, counts, all) : std::nullopt;
    if (!split) return as_a_leaf;

    std::vector<uint8_t> low = labels;
    std::vector<uint8_t> high = labels;
    for (size_t i = 0; i < labels.size(); ++i)
      ((*columns_[split->column])[i] <= split->threshold ? high : low)[i] = kNoClass;
    double as_a_tree = grow(low, depth + 1);
    const auto second = static_cast<uint32_t>(tree_.nodes.size());
    as_a_tree += grow(high, depth + 1);
    if (as_a_leaf <= as_a_tree) {
      tree_.nodes.resize(own + 1);
      return as_a_leaf;
    }
    tree_.nodes[own] = {tree_.nodes[own].label, static_cast<uint32_t>(own + 1), second,
                        split->column, split->threshold};
    return as_a_tree;
  }

  // The best ratio among the splits whose gain is at least the average.
  [[nodiscard]] std::optional<Cut> best_split(const std::vector<uint8_t>& labels,
                                              const Counts& counts, uint32_t all) const {
    std::vector<Cut> splits;
    double gains = 0;
    for (uint32_t column = 0; column < columns_.size() && all >= 2 * kSmallestLeaf; ++column) {
      const Cut split = best_threshold(column, labels, counts, all);
      if (split.gain <= 0) continue;
      splits.push_back(split);
      gains += split.gain;
    }
    if (splits.empty()) return std::nullopt;
    const double least = gains / static_cast<double>(splits.size()) * (1 - kRounding);
    return std::ranges::max(splits, {}, [&](const Cut& one) {
      return one.gain >= least ? one.gain / one.information : 0;
    });
  }

  [[nodiscard]] Cut best_threshold(uint32_t place, const std::vector<uint8_t>& labels,
                                   const Counts& counts, uint32_t all) const {
    const Column& column = *columns_[place];
    const std::vector<double>& logs = weighted_logs_;
    // The entropy of n instances, times n, is logs[n] less the sum of logs[] of its classes.
    double of_classes = 0;
    for (const uint32_t count : counts) of_classes += logs[count];
    const double before = logs[all] - of_classes;
    Counts low(classes_);
    uint32_t passed = 0;
    uint32_t thresholds = 0;
    float last = 0;
    Cut best{place};
    for (const uint32_t instance : column.sorted()) {
      const uint8_t label = labels[instance];
      if (label == kNoClass) continue;
      if (passed >= kSmallestLeaf && all - passed >= kSmallestLeaf && column[instance] > last) {
        ++thresholds;
        const double of_sides = logs[passed] + logs[all - passed];
        if (const double gain = before - (of_sides - of_classes); gain > best.gain)
          best = {place, last, gain, logs[all] - of_sides};
      }
      const uint32_t moved = low[label]++;
      const uint32_t left = counts[label] - moved;
      of_classes += logs[moved + 1] - logs[moved] + logs[left - 1] - logs[left];
      ++passed;
      last = column[instance];
    }
    // Naming one threshold among many costs bits too.
    best.gain -= std::log2(std::max(thresholds, 1U)) + kRounding;
    return best;
  }

  std::span<const Column* const> columns_;
  std::vector<double> weighted_logs_;
  size_t classes_ = 1;
  DecisionTree tree_;
};

}  // namespace

Column::Column(std::span<const float> values)
    : values_(values.begin(), values.end()), sorted_(values.size()) {
  std::iota(sorted_.begin(), sorted_.end(), 0);
  std::ranges::stable_sort(sorted_, {}, [&](uint32_t instance) { return values_[instance]; });
}

DecisionTree DecisionTree::learn(std::span<const Column* const> columns,
                                 std::span<const uint8_t> labels) {
  return TreeLearner(columns, labels).take();
}

uint8_t DecisionTree::classify(std::span<const Column* const> columns, size_t instance) const {
  const Node* node = nodes.data();
  while (!node->is_leaf())
    node = &nodes[(*columns[node->column])[instance] <= node->threshold ? node->low : node->high];
  return node->label;
}

}  // namespace mlwrap
