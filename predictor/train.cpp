#include "predictor/train.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mlwrap {
namespace {

using Program = Trainer::Program;
using Row = Trainer::Row;
using Guesses = std::vector<std::vector<double>>;

// A function's class is the number of these that its share of run time exceeds.
constexpr std::array kClassBounds{0.0, 0.001, 0.01, 0.1};
constexpr size_t kClasses = kClassBounds.size() + 1;
constexpr double kPenalty = 30;
constexpr double kSmallestScale = 0.1;
constexpr size_t kMostFolds = 16;
// A workload that the profile never saw may slow down by this many times the budget.
constexpr double kUnseenBudgets = 3;

size_t class_of(double share) {
  return std::ranges::count_if(kClassBounds, [&](double bound) { return share > bound; });
}

void fit_scales(const std::vector<const Program*>& programs, Model& model) {
  for (size_t i = 0; i < kFeatures.size(); ++i) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const Program* program : programs) {
      for (const Row& row : *program) {
        const double value = std::log1p(row.features.values[i]);
        count += 1;
        sum += value;
        squares += value * value;
      }
    }
    const double mean = sum / count;
    model.centres.push_back(mean);
    model.scales.push_back(
        std::max(std::sqrt(std::max((squares / count) - (mean * mean), 0.0)), kSmallestScale));
  }
}

Model fit(const std::vector<const Program*>& programs) {
  Model model;
  fit_scales(programs, model);
  model.class_shares.resize(kClasses);
  std::vector<double> class_sizes(kClasses);
  std::vector<Example> examples;
  for (const Program* program : programs) {
    for (const Row& row : *program) {
      const size_t label = class_of(row.share);
      examples.push_back({model.inputs_for(row.features), label});
      model.class_shares[label] += row.share;
      class_sizes[label] += 1;
    }
  }
  for (size_t k = 0; k < kClasses; ++k) model.class_shares[k] /= std::max(class_sizes[k], 1.0);
  model.classifier = Logistic::fit(examples, kClasses, kPenalty);
  return model;
}

// For each function of each program, the share expected by a model trained on other programs.
// A lone program has to be judged by its own model.
Guesses held_out_guesses(const std::vector<Program>& programs) {
  Guesses guesses(programs.size());
  const size_t folds = std::min(programs.size(), kMostFolds);
  for (size_t fold = 0; fold < folds; ++fold) {
    std::vector<const Program*> others;
    for (size_t i = 0; i < programs.size(); ++i) {
      if (i % folds != fold || folds == 1) others.push_back(&programs[i]);
    }
    const Model model = fit(others);
    for (size_t i = fold; i < programs.size(); i += folds) {
      for (const Row& row : programs[i]) guesses[i].push_back(model.expected_share(row.features));
    }
  }
  return guesses;
}

// As means over the programs.
Estimate estimate(const std::vector<Program>& programs, const Guesses& guesses, double worth) {
  Estimate mean;
  const auto count = static_cast<double>(programs.size());
  for (size_t p = 0; p < programs.size(); ++p) {
    double work = 0;
    double work_done = 0;
    for (size_t i = 0; i < programs[p].size(); ++i) {
      const Row& row = programs[p][i];
      const TierRow& tier = kTiers[index_of(best_tier(row.features, guesses[p][i], worth))];
      mean.slowdown += row.share * tier.slowdown / count;
      work += compile_work(row.features);
      work_done += compile_work(row.features) * tier.compile_cost;
    }
    mean.compile_cost += work_done / work / count;
  }
  return mean;
}

// The lowest worth of run time, and so the quickest compiles, that keeps the budget.
double worth_within(double budget, const std::vector<Program>& programs, const Guesses& guesses) {
  double low = 1;
  double high = 1e15;
  while (high > low * 1.01) {
    const double middle = std::sqrt(low * high);
    (estimate(programs, guesses, middle).slowdown <= budget ? high : low) = middle;
  }
  return high;
}

}  // namespace

void Trainer::add(const CompileRecord& record) {
  Program rows;
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    if (record.decisions[i].share >= 0) {
      rows.push_back({record.facts.functions[i].features, record.decisions[i].share});
    }
    const FunctionOutcome& outcome = record.outcome.functions[i];
    if (outcome.refused_a_pass) continue;
    mandatory_us_ += outcome.mandatory_us;
    for (size_t k = 0; k < property_us_.size(); ++k) property_us_[k] += outcome.property_us[k];
  }
  if (!rows.empty()) units_by_profile_[record.profile_id][record.source] = std::move(rows);
}

Result<Trained> Trainer::train(double budget) const {
  Trained trained;
  std::vector<Program> programs;
  for (const auto& [profile, units] : units_by_profile_) {
    Program program;
    for (const auto& [source, rows] : units)
      program.insert(program.end(), rows.begin(), rows.end());
    // The budget is a share of the code that we compile, not of the libraries around it.
    const double total =
        std::accumulate(program.begin(), program.end(), 0.0,
                        [](double sum, const Row& row) { return sum + row.share; });
    if (total <= 0) continue;
    for (Row& row : program) row.share /= total;
    trained.functions += program.size();
    programs.push_back(std::move(program));
  }
  if (programs.empty()) {
    return failure(
        "the log has nothing to learn from: first build with MLWRAP_PROFILE set to a "
        "recorded profile");
  }
  trained.programs = programs.size();
  std::vector<const Program*> all;
  all.reserve(programs.size());
  for (const Program& program : programs) all.push_back(&program);
  trained.model = fit(all);
  for (size_t k = 0; k < property_us_.size(); ++k) {
    trained.model.property_costs[k] = property_us_[k] / std::max(mandatory_us_, 1.0);
  }
  const Guesses guesses = held_out_guesses(programs);
  trained.model.run_time_worth = worth_within(budget, programs, guesses);
  trained.model.unseen_run_time_worth = worth_within(budget * kUnseenBudgets, programs, guesses);
  trained.estimate = estimate(programs, guesses, trained.model.run_time_worth);
  return trained;
}

}  // namespace mlwrap
