#include "predictor/extras/learning.h"

#include <set>

namespace mlwrap {
namespace {

// On the training programs, neither two clusters nor eight did better.
constexpr size_t kClusters = 4;
constexpr int kRounds = 3;
constexpr size_t kMutantsPerFeature = 20;

// Where both sides of a test end in one choice, the test need not be made.
uint32_t add_nodes(const DecisionTree& tree, uint32_t place, const Clusters& clusters,
                   const Pool& pool, std::vector<Chooser::Node>& nodes) {
  const DecisionTree::Node& node = tree.nodes[place];
  const uint32_t own = nodes.size();
  nodes.push_back({.choice = clusters.choice_for(node.label)});
  if (node.is_leaf()) return own;
  const uint32_t low = add_nodes(tree, node.low, clusters, pool, nodes);
  const uint32_t high = add_nodes(tree, node.high, clusters, pool, nodes);
  if (nodes.size() == own + 3 && nodes[low].choice == nodes[high].choice) {
    nodes[own].choice = nodes[low].choice;
    nodes.resize(own + 1);
  } else {
    nodes[own] = {low, high, pool[node.column].feature, node.threshold};
  }
  return own;
}

}  // namespace

Classes Classes::of(const Instances& instances, const Syllabus& syllabus) {
  std::vector<const Gains*> taught;
  for (size_t i = 0; i < instances.size(); ++i) {
    if (syllabus[i]) taught.push_back(&instances.gains[i]);
  }
  Classes classes{Clusters(taught, kClusters), {}};
  for (size_t i = 0; i < instances.size(); ++i)
    classes.labels.push_back(syllabus[i] ? classes.clusters.nearest(instances.gains[i]) : kNoClass);
  return classes;
}

Result<FeatureSet> FeatureSet::generate(const Grammar& grammar, const Instances& instances,
                                        size_t count, Dice& dice) {
  FeatureSet set(Pool(grammar, instances.trees));
  return set.pool_.fill(count, dice).transform([&] {
    set.add_new_columns();
    return std::move(set);
  });
}

void FeatureSet::add_new_columns() {
  while (columns_.size() < pool_.size())
    columns_.push_back(
        owned_.emplace_back(std::make_shared<Column>(pool_[columns_.size()].values)).get());
}

Chooser FeatureSet::learn(const Classes& classes) const {
  Chooser chooser{.nodes = {}};
  add_nodes(DecisionTree::learn(columns_, classes.labels), 0, classes.clusters, pool_,
            chooser.nodes);
  return chooser;
}

Result<FeatureSet> FeatureSet::directed(const Classes& classes, Dice& dice) const {
  FeatureSet set = *this;
  for (int round = 0; round < kRounds; ++round) {
    std::set<uint32_t> useful;
    for (const DecisionTree::Node& node : DecisionTree::learn(set.columns_, classes.labels).nodes) {
      if (!node.is_leaf()) useful.insert(node.column);
    }
    for (const uint32_t parent : useful) {
      if (auto bred = set.pool_.breed(parent, kMutantsPerFeature, dice); !bred)
        return failure(bred.error());
    }
    set.add_new_columns();
  }
  return set;
}

}  // namespace mlwrap
