#include "predictor/extras/contest.h"

#include <cmath>
#include <numeric>
#include <set>

#include "predictor/statistics.h"

namespace mlwrap {
namespace {

std::vector<Column> hand_written_columns(const Instances& instances) {
  std::vector<Column> columns;
  for (size_t c = 0; c < instances.hand_written.front().size(); ++c) {
    std::vector<float> values;
    values.reserve(instances.size());
    for (const std::vector<float>& own : instances.hand_written) values.push_back(own[c]);
    columns.emplace_back(values);
  }
  return columns;
}

Choice best_for_all(const Instances& instances, const Syllabus& syllabus) {
  Gains sums(instances.gains.front().size());
  for (size_t i = 0; i < instances.size(); ++i) {
    if (syllabus[i]) std::ranges::transform(sums, instances.gains[i], sums.begin(), std::plus());
  }
  return best_of(sums);
}

}  // namespace

Score Score::of(const std::vector<double>& gains) {
  const double sum = std::reduce(gains.begin(), gains.end());
  return {std::expm1(sum / std::max<double>(gains.size(), 1)), signed_rank_p(gains)};
}

bool Score::is_significant() const { return gain > 0 && p < kSignificance; }

Result<Scores> cross_validate(const Instances& instances, const FeatureSet& features,
                              std::span<const size_t> groups) {
  const std::vector<Column> by_hand = hand_written_columns(instances);
  const auto hand = by_hand | std::views::transform([](const Column& one) { return &one; }) |
                    std::ranges::to<std::vector>();
  std::array<std::vector<double>, kMethods.size()> gains;
  gains.fill(std::vector<double>(instances.function_count()));
  for (const size_t left_out : std::set(groups.begin(), groups.end())) {
    const Syllabus syllabus(std::from_range, groups | std::views::transform([&](size_t group) {
                                               return group != left_out;
                                             }));
    const Classes classes = Classes::of(instances, syllabus);
    const Clusters& clusters = classes.clusters;
    Dice dice(left_out);
    const auto directed = features.directed(classes, dice);
    if (!directed) return failure(directed.error());
    const Choice for_all = best_for_all(instances, syllabus);
    const DecisionTree hand_tree = DecisionTree::learn(hand, classes.labels);
    const Chooser generated = features.learn(classes);
    const Chooser mutated = directed->learn(classes);
    for (size_t i = 0; i < instances.size(); ++i) {
      if (syllabus[i]) continue;
      const auto book = [&](Method method, Choice choice) {
        gains[index_of(method)][instances.functions[i]] += instances.gain_of(i, choice);
      };
      book(Method::one_setting, for_all);
      book(Method::hand_written, clusters.choice_for(hand_tree.classify(hand, i)));
      book(Method::generated, generated.choose(*instances.trees[i]));
      book(Method::mutated, mutated.choose(*instances.trees[i]));
      book(Method::true_cluster, clusters.choice_for(clusters.nearest(instances.gains[i])));
      book(Method::oracle, best_of(instances.gains[i]));
    }
  }
  Scores scores;
  std::ranges::transform(gains, scores.begin(), Score::of);
  return scores;
}

std::optional<Score> judge(const Instances& instances, const Chooser& chooser) {
  std::vector<double> gains(instances.function_count());
  for (size_t i = 0; i < instances.size(); ++i) {
    const Choice choice = chooser.choose(*instances.trees[i]);
    if (choice >= instances.gains[i].size()) return std::nullopt;
    gains[instances.functions[i]] += instances.gain_of(i, choice);
  }
  return Score::of(gains);
}

}  // namespace mlwrap
