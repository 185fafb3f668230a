// Turns training rows into what each of a model's scorers learns from.
#pragma once

#include "predictor/model.h"
#include "predictor/rows.h"

namespace mlwrap {

// What the model should expect a step to gain, if the search lost this share without it.
double gain_from(double loss);

// The true `Forecast::heat` of each row; negative where the run time is unknown.
std::vector<double> heats_of(const Program& program);

Inputs inputs_of(const Row& row, const Scaling& scaling);

// Of a regression for the heat. Like the others, it was chosen by cross-validation.
inline constexpr double kHeatPenalty = 100;

// For amounts, the weights are such that the weighted targets add up to about the number of
// functions behind them. A penalty thus counts in functions.
class Lessons {
 public:
  // The rows must outlive it, and it the samples.
  Lessons(Programs programs, const Scaling& scaling);

  // Leaves out each program whose number gives this remainder, if there are enough to spare.
  [[nodiscard]] std::vector<Sample> heat(size_t divisor = 0, size_t remainder = 0) const;
  [[nodiscard]] std::vector<Sample> gain(size_t step) const;
  [[nodiscard]] float usual_time(size_t step) const;
  // Fits its three scorers.
  void teach(StepModel& model, size_t step) const;

 private:
  struct Function {
    const Row* row;
    Inputs inputs;
    double heat;
  };

  [[nodiscard]] std::vector<Sample> changes(size_t step) const;
  [[nodiscard]] std::vector<Sample> time(size_t step) const;
  // Evenly spread over the programs, and few enough to learn from quickly.
  [[nodiscard]] std::vector<const Function*> some_that_ran(size_t step) const;

  // By program.
  std::vector<std::vector<Function>> functions_;
};

}  // namespace mlwrap
