// Learns to choose extras, as Leather and others do: clusters the instances by their speed-ups, and
// predicts the cluster from generated features (docs/extras.md).
#pragma once

#include "predictor/extras/c45.h"
#include "predictor/extras/instances.h"
#include "predictor/generated/pool.h"

namespace mlwrap {

// For each instance, whether it may be learned from.
using Syllabus = std::vector<bool>;

// The instances of a syllabus, in clusters.
struct Classes {
  Clusters clusters;
  std::vector<uint8_t> labels;

  static Classes of(const Instances& instances, const Syllabus& syllabus);
};

// Features of the instances, with the columns that a decision tree learns from.
class FeatureSet {
 public:
  // The grammar and the instances must outlive it.
  static Result<FeatureSet> generate(const Grammar& grammar, const Instances& instances,
                                     size_t count, Dice& dice);

  [[nodiscard]] Chooser learn(const Classes& classes) const;
  // Mutates the features that a tree for these classes uses, in several rounds.
  [[nodiscard]] Result<FeatureSet> directed(const Classes& classes, Dice& dice) const;

 private:
  explicit FeatureSet(Pool pool) : pool_(std::move(pool)) {}
  void add_new_columns();

  Pool pool_;
  std::vector<std::shared_ptr<const Column>> owned_;
  std::vector<const Column*> columns_;
};

}  // namespace mlwrap
