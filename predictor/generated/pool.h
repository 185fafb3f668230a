// Generated features with their values on a set of trees. None is constant, and no two are alike.
#pragma once

#include <functional>
#include <memory>
#include <unordered_set>

#include "predictor/generated/evaluator.h"
#include "predictor/generated/grammar.h"

namespace mlwrap {

struct Generated {
  Sentence sentence;
  Expression feature;
  // One for each tree.
  std::vector<float> values;
};

// A copy shares the features that it starts with.
class Pool {
 public:
  // The grammar and the trees must outlive it.
  Pool(const Grammar& grammar, Specimens trees) : grammar_(&grammar), trees_(trees) {}

  // Draws until it has so many, or until the grammar seems to have no more.
  Result<> fill(size_t count, Dice& dice);
  // Draws so many mutants of the feature at that place, and keeps the new ones.
  Result<> breed(size_t parent, size_t draws, Dice& dice);

  [[nodiscard]] size_t size() const { return features_.size(); }
  [[nodiscard]] const Generated& operator[](size_t place) const { return *features_[place]; }

 private:
  // Draws so many, and keeps the new ones.
  Result<> offer(size_t draws, const std::function<Result<Sentence>()>& draw);

  const Grammar* grammar_;
  Specimens trees_;
  std::vector<std::shared_ptr<const Generated>> features_;
  // Hashes.
  std::unordered_set<size_t> texts_;
  std::unordered_set<size_t> columns_;
};

}  // namespace mlwrap
