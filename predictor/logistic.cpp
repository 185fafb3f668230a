#include "predictor/logistic.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <utility>

namespace mlwrap {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostSteps = 50;
constexpr int kMostHalvings = 30;
constexpr double kTolerance = 1e-9;

VectorXd with_bias(const std::vector<double>& inputs) {
  VectorXd result = VectorXd::Ones(std::ssize(inputs) + 1);
  std::ranges::copy(inputs, result.begin());
  return result;
}

// One row of scores for each example.
MatrixXd softmax(MatrixXd scores) {
  const VectorXd highest = scores.rowwise().maxCoeff();
  scores = (scores.colwise() - highest).array().exp();
  const VectorXd sums = scores.rowwise().sum();
  return scores.array().colwise() / sums.array();
}

// `theta` has one column for each class.
struct Problem {
  MatrixXd inputs;
  MatrixXd labels;
  VectorXd weights;
  double penalty;

  [[nodiscard]] double loss(const MatrixXd& theta) const {
    const VectorXd likelihoods = softmax(inputs * theta).cwiseProduct(labels).rowwise().sum();
    return (penalty / 2 * theta.squaredNorm()) - weights.dot(likelihoods.array().log().matrix());
  }

  [[nodiscard]] MatrixXd newton_step(const MatrixXd& theta) const {
    const Index width = theta.rows();
    const MatrixXd chances = softmax(inputs * theta);
    const MatrixXd gradient =
        inputs.transpose() * (weights.asDiagonal() * (chances - labels)) + penalty * theta;
    MatrixXd hessian = penalty * MatrixXd::Identity(theta.size(), theta.size());
    for (Index a = 0; a < theta.cols(); ++a) {
      for (Index b = 0; b <= a; ++b) {
        const VectorXd curvature =
            weights.array() * chances.col(a).array() * ((a == b ? 1 : 0) - chances.col(b).array());
        hessian.block(a * width, b * width, width, width) +=
            inputs.transpose() * (curvature.asDiagonal() * inputs);
      }
    }
    // The factorisation reads the lower triangle only.
    const VectorXd step = hessian.llt().solve(VectorXd(gradient.reshaped()));
    return step.reshaped(width, theta.cols());
  }
};

}  // namespace

Logistic Logistic::fit(std::span<const Example> examples, size_t classes, double penalty) {
  const Index rows = std::ssize(examples);
  const Index width = std::ssize(examples.front().inputs) + 1;
  const auto columns = static_cast<Index>(classes);
  Problem problem{MatrixXd(rows, width), MatrixXd::Zero(rows, columns), VectorXd(rows), penalty};
  for (Index i = 0; i < rows; ++i) {
    problem.inputs.row(i) = with_bias(examples[i].inputs);
    problem.labels(i, static_cast<Index>(examples[i].label)) = 1;
    problem.weights(i) = examples[i].weight;
  }

  MatrixXd theta = MatrixXd::Zero(width, columns);
  double loss = problem.loss(theta);
  for (int round = 0; round < kMostSteps; ++round) {
    MatrixXd step = problem.newton_step(theta);
    for (int i = 0; i < kMostHalvings && !(problem.loss(theta - step) <= loss); ++i) step /= 2;
    theta -= step;
    const double before = std::exchange(loss, problem.loss(theta));
    if (before - loss < kTolerance * before) break;
  }

  Logistic fitted;
  for (const auto& column : theta.colwise())
    fitted.weights.emplace_back(column.begin(), column.end());
  return fitted;
}

std::vector<double> Logistic::probabilities(const std::vector<double>& inputs) const {
  const VectorXd x = with_bias(inputs);
  MatrixXd scores(1, std::ssize(weights));
  for (Index k = 0; k < scores.cols(); ++k) {
    scores(0, k) = Eigen::Map<const VectorXd>(weights[k].data(), x.size()).dot(x);
  }
  scores = softmax(scores);
  return {scores.data(), scores.data() + scores.size()};
}

}  // namespace mlwrap
