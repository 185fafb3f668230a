// Multinomial logistic regression with an L2 penalty.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace mlwrap {

struct Example {
  std::vector<double> inputs;
  size_t label = 0;
};

struct Logistic {
  // One row for each class: a weight for each input, then the bias.
  std::vector<std::vector<double>> weights;

  // Maximises the log-likelihood less `penalty / 2` times the squared weights, by
  // Newton's method. The same examples always give the same weights.
  static Logistic fit(std::span<const Example> examples, size_t classes, double penalty);

  // For each example, the fit to all the others.
  static std::vector<Logistic> fit_without_each(std::span<const Example> examples, size_t classes,
                                                double penalty);

  // The softmax over the classes.
  [[nodiscard]] std::vector<double> probabilities(const std::vector<double>& inputs) const;
};

}  // namespace mlwrap
