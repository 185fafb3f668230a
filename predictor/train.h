// Trains a model from nothing, on rows from the search (docs/model.md).
#pragma once

#include "predictor/estimate.h"

namespace mlwrap {

class Lessons;

enum class Learner : uint8_t { trees, linear, classifiers, count };

struct LearnerRow {
  Learner id;
  std::string_view name;
};

inline constexpr std::array kLearners{LearnerRow{Learner::trees, "trees"},
                                      LearnerRow{Learner::linear, "linear"},
                                      LearnerRow{Learner::classifiers, "classifiers"}};
static_assert(follows_its_enum(kLearners));

// Tells why a model cannot be trained on them, if so.
Result<> check_trainable(Programs programs);

Scaling fit_scaling(Programs programs);
std::vector<Scorer> fit_heat(const Lessons& lessons, Learner learner);

inline constexpr size_t kFolds = 6;

// The programs are dealt out to the folds in turn.
std::vector<Program> all_but_fold(Programs programs, size_t fold, size_t folds);

// For each function, what a model that never saw its program makes of it.
class CrossValidation {
 public:
  // The programs must outlive it. With fewer folds than programs, several are left out at once.
  CrossValidation(Programs programs, Learner learner, size_t folds);

  [[nodiscard]] Modes modes(size_t program, double worth) const;
  [[nodiscard]] Summary summary(double worth) const;
  // The least worth of run time, and so the quickest compiles, that keeps these slowdowns.
  [[nodiscard]] double worth_within(double mean, double worst) const;
  // Raises the gains of each property that would have too many false negatives, and then finds the
  // worth for the budget. Call it once.
  double calibrate(double budget);
  // By how much `calibrate` has raised the step's gain.
  [[nodiscard]] double boost(size_t step) const { return boosts_[index_of(kSteps[step].property)]; }

 private:
  [[nodiscard]] Errors errors(double worth) const;

  Programs programs_;
  // By program and row. Classifiers give modes, and the other learners forecasts.
  std::vector<std::vector<Forecast>> forecasts_;
  std::vector<Modes> classified_;
  std::vector<double> boosts_ = std::vector(kProperties.size(), 1.0);
};

struct Trained {
  Model model;
  // For programs that it has not seen.
  Summary expected;
};

// `budget` is the share by which the average program may slow down.
Trained train(Programs programs, Learner learner, double budget);

}  // namespace mlwrap
