// Fits a scorer's bias and weights, by Newton's method.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <utility>

#include "predictor/scorer.h"

namespace mlwrap {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

constexpr int kMostSteps = 25;
constexpr int kMostHalvings = 20;
// Of the log-likelihood, for each sample.
constexpr double kTolerance = 1e-4;
// Enough to keep the bias finite if all targets are 0.
constexpr float kBiasPenalty = 0.5F;

// The last column is that of the bias. The unknown is the change to the scorer.
struct Problem {
  Link link;
  MatrixXf inputs;
  ArrayXf scores;
  ArrayXf targets;
  ArrayXf weights;
  ArrayXf penalties;

  [[nodiscard]] ArrayXf scores_after(const VectorXf& change) const {
    return (scores + (inputs * change).array()).min(kLargestScore).max(-kLargestScore);
  }

  [[nodiscard]] double loss(const VectorXf& change) const {
    const ArrayXf now = scores_after(change);
    const ArrayXf normaliser = link == Link::odds ? ArrayXf(now.exp().log1p()) : ArrayXf(now.exp());
    return (weights * (normaliser - (targets * now))).cast<double>().sum() +
           ((penalties * change.array().square()).sum() / 2);
  }

  [[nodiscard]] VectorXf newton_step(const VectorXf& change) const {
    ArrayXf means = scores_after(change).exp();
    if (link == Link::odds) means /= 1 + means;
    const ArrayXf curvatures = link == Link::odds ? ArrayXf(means * (1 - means)) : means;
    const MatrixXf scaled = (weights * curvatures).sqrt().matrix().asDiagonal() * inputs;
    MatrixXf hessian = penalties.matrix().asDiagonal();
    hessian.selfadjointView<Eigen::Lower>().rankUpdate(scaled.transpose());
    return hessian.llt().solve((inputs.transpose() * (weights * (means - targets)).matrix()) +
                               (penalties * change.array()).matrix());
  }
};

// Changes the bias and the first `width` weights.
void fit(Scorer& scorer, Link link, std::span<const Sample> samples, Index width, double penalty) {
  const Index rows = std::ssize(samples);
  Problem problem{link,          MatrixXf::Ones(rows, width + 1),
                  ArrayXf(rows), ArrayXf(rows),
                  ArrayXf(rows), ArrayXf::Constant(width + 1, static_cast<float>(penalty))};
  problem.penalties(width) = kBiasPenalty;
  for (Index i = 0; i < rows; ++i) {
    const auto& [inputs, target, weight] = samples[i];
    problem.inputs.row(i).head(width) = Eigen::Map<const VectorXf>(inputs->data(), width);
    problem.scores(i) = scorer.score(*inputs);
    problem.targets(i) = static_cast<float>(target);
    problem.weights(i) = static_cast<float>(weight);
  }
  VectorXf change = VectorXf::Zero(width + 1);
  double loss = problem.loss(change);
  for (int round = 0; round < kMostSteps; ++round) {
    VectorXf step = problem.newton_step(change);
    double next = problem.loss(change - step);
    for (int i = 0; i < kMostHalvings && !(next <= loss); ++i) {
      next = problem.loss(change - (step /= 2));
    }
    if (!(next <= loss)) break;
    change -= step;
    if (std::exchange(loss, next) - next < kTolerance * static_cast<double>(rows)) break;
  }
  scorer.bias += change(width);
  for (Index i = 0; i < width; ++i) scorer.weights[i] += change(i);
}

}  // namespace

void fit_bias(Scorer& scorer, Link link, std::span<const Sample> samples) {
  if (!samples.empty()) fit(scorer, link, samples, 0, 0);
}

void fit_weights(Scorer& scorer, Link link, std::span<const Sample> samples, double penalty) {
  if (samples.empty()) return;
  fit_bias(scorer, link, samples);
  scorer.weights.resize(samples.front().inputs->size());
  fit(scorer, link, samples, std::ssize(scorer.weights), penalty);
}

}  // namespace mlwrap
