// Groups instances by how they respond to each setting, with k-means.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace mlwrap {

// For each setting, the logarithm of an instance's speed-up.
using Gains = std::vector<float>;

// Nothing stands for the compiler's own choice.
using Choice = std::optional<size_t>;

// The setting with the greatest gain, if any has one.
Choice best_of(const Gains& gains);

class Clusters {
 public:
  // There are fewer if fewer instances differ. The same instances always give the same clusters.
  Clusters(std::span<const Gains* const> instances, size_t most);

  [[nodiscard]] size_t size() const { return centres_.size(); }
  [[nodiscard]] size_t nearest(const Gains& gains) const;
  // What is best for its members on average.
  [[nodiscard]] Choice choice_for(size_t cluster) const { return best_of(centres_[cluster]); }

 private:
  std::vector<Gains> centres_;
};

}  // namespace mlwrap
