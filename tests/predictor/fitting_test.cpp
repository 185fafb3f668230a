#include <gmock/gmock.h>

#include <random>

#include "predictor/logistic.h"
#include "predictor/scorer.h"

namespace mlwrap {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

const Logistic kTruth{.weights = {{0, 0, 0}, {2, -1, 0.5}, {-1, 1.5, -0.5}}};

std::vector<Example> drawn_examples(unsigned seed, size_t count) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<Example> examples(count);
  for (Example& example : examples) {
    example.inputs = {normal(random), normal(random)};
    const std::vector<double> chances = kTruth.probabilities(example.inputs);
    example.label = std::discrete_distribution<size_t>(chances.begin(), chances.end())(random);
  }
  return examples;
}

TEST(Logistic, RecoversTheChancesBehindItsExamples) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const std::vector<Example> examples = drawn_examples(seed, 5000);
    EXPECT_THAT(Logistic::fit(examples, 3, 1).probabilities({0.5, 1}),
                Pointwise(DoubleNear(0.04), kTruth.probabilities({0.5, 1})));
    EXPECT_LT(std::abs(Logistic::fit(examples, 3, 1e6).weights[1][0]), 0.01)
        << "the penalty shrinks";
  }
}

TEST(Logistic, LeavingOneOutIsAsFittingWithoutIt) {
  const std::vector<Example> examples = drawn_examples(1, 30);
  const std::vector<Logistic> fits = Logistic::fit_without_each(examples, 3, 1);
  for (size_t i = 0; i < examples.size(); ++i) {
    std::vector<Example> others = examples;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    EXPECT_THAT(fits[i].probabilities(examples[i].inputs),
                Pointwise(DoubleNear(0.003),
                          Logistic::fit(others, 3, 1).probabilities(examples[i].inputs)));
  }
}

// Two inputs each, and targets drawn around `mean`.
struct Drawn {
  std::vector<Inputs> inputs;
  std::vector<Sample> samples;

  Drawn(unsigned seed, Link link, const std::function<double(const Inputs&)>& score)
      : inputs(4000) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    for (Inputs& one : inputs) {
      one = {normal(random), normal(random)};
      const double mean = expected(link, score(one));
      const int target = link == Link::odds ? std::bernoulli_distribution(mean)(random)
                                            : std::poisson_distribution<int>(mean)(random);
      samples.push_back({&one, 1.0 * target});
    }
  }
};

TEST(Scorer, WeightsRecoverWhatIsBehindTheSamples) {
  for (const Link link : {Link::odds, Link::mean}) {
    const Drawn drawn(2, link, [](const Inputs& x) { return 0.3 + (0.8 * x[0]) - (0.5 * x[1]); });
    Scorer scorer;
    fit_weights(scorer, link, drawn.samples, 1);
    EXPECT_NEAR(scorer.bias, 0.3, 0.1);
    EXPECT_THAT(scorer.weights, Pointwise(testing::FloatNear(0.1F), {0.8F, -0.5F}));
  }
}

TEST(Scorer, PenaltyKeepsWhatItKnew) {
  const Drawn drawn(3, Link::odds, [](const Inputs& x) { return x[0]; });
  Scorer scorer{.weights = {-1, 2}};
  fit_weights(scorer, Link::odds, drawn.samples, 1e7);
  EXPECT_THAT(scorer.weights, Pointwise(testing::FloatNear(0.01F), {-1.0F, 2.0F}));
}

TEST(Scorer, TreesLearnWhatNoSumCan) {
  const auto truth = [](const Inputs& x) { return std::abs(x[0]) < 0.7 && x[1] > 0 ? 2.0 : -1.0; };
  for (unsigned seed = 0; seed < 3; ++seed) {
    const Drawn drawn(seed, Link::mean, truth);
    Scorer scorer;
    fit_trees(scorer, Link::mean, drawn.samples, {40, 3, 0.3, 10, 1, 1}, seed);
    EXPECT_TRUE(scorer.fits(2));
    for (const Inputs& x : {Inputs{0, 1}, Inputs{0, -1}, Inputs{-1.5, 1}, Inputs{1.5, 1}}) {
      EXPECT_NEAR(scorer.score(x), truth(x), 0.5);
    }
  }
}

}  // namespace
}  // namespace mlwrap
