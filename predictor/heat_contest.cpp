#include "predictor/heat_contest.h"

#include <numeric>

#include "predictor/generated/families.h"
#include "predictor/generated/pool.h"
#include "predictor/lessons.h"
#include "predictor/statistics.h"
#include "predictor/train.h"

namespace mlwrap {
namespace {

// About what a compile could afford for every function.
constexpr size_t kGeneratedFeatures = 200;

double ranking_score(const Program& program, const Model& model) {
  std::vector<std::pair<double, const Row*>> ranked;
  ranked.reserve(program.rows.size());
  for (const Row& row : program.rows)
    ranked.emplace_back(model.expected_heat(inputs_of(row, model.scaling)), &row);
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  double colder = 0;
  double shares = 0;
  double sum = 0;
  for (const Row* row : std::views::values(ranked)) {
    const double work = compile_work(row->features);
    sum += std::max(row->share, 0.0F) * (colder + (work / 2));
    shares += std::max(row->share, 0.0F);
    colder += work;
  }
  return shares > 0 ? sum / shares / colder : 0.5;
}

// One for each program.
std::vector<double> scores_of(Programs programs) {
  std::vector<double> scores(programs.size());
  for (size_t fold = 0; fold < std::min(kFolds, programs.size()); ++fold) {
    const std::vector<Program> others = all_but_fold(programs, fold, kFolds);
    Model model;
    model.scaling = fit_scaling(others);
    model.heat = fit_heat(Lessons(others, model.scaling), Learner::trees);
    for (size_t p = fold; p < programs.size(); p += kFolds)
      scores[p] = ranking_score(programs[p], model);
  }
  return scores;
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

Result<HeatContest> run_heat_contest(Programs programs, std::span<const TreeIndex> indices,
                                     uint64_t seed) {
  std::vector<Program> with_trees(programs.begin(), programs.end());
  std::vector<const Specimen*> trees;
  for (auto&& [program, index] : std::views::zip(with_trees, indices)) {
    std::erase_if(program.rows, [&](const Row& row) { return index.find(row.symbol) == nullptr; });
    if (program.rows.empty()) return failure(program.name + ": its trees are of other functions");
    for (const Row& row : program.rows) trees.push_back(index.find(row.symbol));
  }
  const std::vector<double> before = scores_of(with_trees);

  const auto grammar = grammar_of(trees);
  if (!grammar) return failure(grammar.error());
  Pool pool(*grammar, trees);
  Dice dice(seed);
  if (auto filled = pool.fill(kGeneratedFeatures, dice); !filled) return failure(filled.error());
  size_t place = 0;
  for (Row& row : with_trees | std::views::transform(&Program::rows) | std::views::join) {
    for (size_t f = 0; f < pool.size(); ++f) row.generated.push_back(pool[f].values[place]);
    ++place;
  }
  const std::vector<double> after = scores_of(with_trees);
  return HeatContest{
      trees.size(), mean_of(before), mean_of(after),
      signed_rank_p({std::from_range, std::views::zip_transform(std::minus(), after, before)})};
}

}  // namespace mlwrap
