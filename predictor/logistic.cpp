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
using Curvature = Eigen::LLT<MatrixXd>;

constexpr int kMostNewtonSteps = 50;
constexpr int kMostStepHalvings = 30;
// Of the log-likelihood.
constexpr double kLogisticTolerance = 1e-4;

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
struct LogisticProblem {
  MatrixXd inputs;
  MatrixXd labels;
  // 0 for an example that is left out, and otherwise 1.
  VectorXd weights;
  double penalty;

  LogisticProblem(std::span<const Example> examples, size_t classes, double penalty)
      : inputs(examples.size(), examples.front().inputs.size() + 1),
        labels(MatrixXd::Zero(inputs.rows(), static_cast<Index>(classes))),
        weights(VectorXd::Ones(inputs.rows())),
        penalty(penalty) {
    for (Index i = 0; i < inputs.rows(); ++i) {
      inputs.row(i) = with_bias(examples[i].inputs);
      labels(i, static_cast<Index>(examples[i].label)) = 1;
    }
  }

  [[nodiscard]] double loss(const MatrixXd& theta) const {
    const VectorXd likelihoods =
        softmax(inputs.lazyProduct(theta)).cwiseProduct(labels).rowwise().sum();
    return (penalty / 2 * theta.squaredNorm()) - weights.dot(likelihoods.array().log().matrix());
  }

  [[nodiscard]] Curvature curvature(const MatrixXd& theta) const {
    const Index width = theta.rows();
    const MatrixXd chances = softmax(inputs.lazyProduct(theta));
    MatrixXd hessian = penalty * MatrixXd::Identity(theta.size(), theta.size());
    for (Index a = 0; a < theta.cols(); ++a) {
      for (Index b = 0; b <= a; ++b) {
        const VectorXd bends =
            weights.array() * chances.col(a).array() * ((a == b ? 1 : 0) - chances.col(b).array());
        hessian.block(a * width, b * width, width, width) +=
            inputs.transpose() * (bends.asDiagonal() * inputs);
      }
    }
    // The factorisation reads the lower triangle only.
    return hessian.llt();
  }

  // Newton's method. Near the optimum, one `fixed` curvature serves every step.
  [[nodiscard]] MatrixXd descend(MatrixXd theta, const Curvature* fixed = nullptr) const {
    double now = loss(theta);
    for (int round = 0; round < kMostNewtonSteps; ++round) {
      const MatrixXd errors = weights.asDiagonal() * (softmax(inputs.lazyProduct(theta)) - labels);
      const VectorXd slope = (inputs.transpose().lazyProduct(errors) + penalty * theta).reshaped();
      const VectorXd flat = fixed != nullptr ? VectorXd(fixed->solve(slope))
                                             : VectorXd(curvature(theta).solve(slope));
      MatrixXd step = flat.reshaped(theta.rows(), theta.cols());
      double next = loss(theta - step);
      for (int i = 0; i < kMostStepHalvings && !(next <= now); ++i)
        next = loss(theta - (step /= 2));
      theta -= step;
      if (std::exchange(now, next) - next < kLogisticTolerance) break;
    }
    return theta;
  }

  [[nodiscard]] MatrixXd optimum() const {
    return descend(MatrixXd::Zero(inputs.cols(), labels.cols()));
  }
};

Logistic with_weights(const MatrixXd& theta) {
  Logistic fitted;
  for (const auto& column : theta.colwise()) {
    fitted.weights.emplace_back(column.begin(), column.end());
  }
  return fitted;
}

}  // namespace

Logistic Logistic::fit(std::span<const Example> examples, size_t classes, double penalty) {
  return with_weights(LogisticProblem(examples, classes, penalty).optimum());
}

std::vector<Logistic> Logistic::fit_without_each(std::span<const Example> examples, size_t classes,
                                                 double penalty) {
  LogisticProblem problem(examples, classes, penalty);
  const MatrixXd theta = problem.optimum();
  const Curvature curvature = problem.curvature(theta);
  std::vector<Logistic> fits;
  for (double& weight : problem.weights) {
    weight = 0;
    fits.push_back(with_weights(problem.descend(theta, &curvature)));
    weight = 1;
  }
  return fits;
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
