// Quinlan's C4.5 for numeric features: splits by gain ratio, and prunes by pessimistic error.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mlwrap {

// A feature's value for each instance.
class Column {
 public:
  explicit Column(std::span<const float> values);

  [[nodiscard]] float operator[](size_t instance) const { return values_[instance]; }
  // The instances, by their values.
  [[nodiscard]] const std::vector<uint32_t>& sorted() const { return sorted_; }

 private:
  std::vector<float> values_;
  std::vector<uint32_t> sorted_;
};

// Marks an instance that is not to be learned from.
inline constexpr uint8_t kNoClass = UINT8_MAX;

struct DecisionTree {
  struct Node {
    // Of most of the instances that reach it.
    uint8_t label = 0;
    // Where those go whose value is at most the threshold, and the others. 0 in a leaf.
    uint32_t low = 0;
    uint32_t high = 0;
    uint32_t column = 0;
    float threshold = 0;

    [[nodiscard]] bool is_leaf() const { return low == 0; }
  };

  // The root first.
  std::vector<Node> nodes;

  // `labels` has a class for each instance, counted from 0.
  static DecisionTree learn(std::span<const Column* const> columns,
                            std::span<const uint8_t> labels);
  [[nodiscard]] uint8_t classify(std::span<const Column* const> columns, size_t instance) const;
};

inline constexpr int kDeepestDecision = 16;

}  // namespace mlwrap
