#include <gmock/gmock.h>

#include <random>

#include "base/json_file.h"
#include "predictor/profile.h"
#include "predictor/train.h"

namespace mlwrap {
namespace {

TEST(Logistic, RecoversTheChancesBehindItsExamples) {
  const Logistic truth{.weights = {{0, 0, 0}, {2, -1, 0.5}, {-1, 1.5, -0.5}}};
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    std::vector<Example> examples(5000);
    for (Example& example : examples) {
      example.inputs = {normal(random), normal(random)};
      const std::vector<double> chances = truth.probabilities(example.inputs);
      example.label = std::discrete_distribution<size_t>(chances.begin(), chances.end())(random);
    }
    EXPECT_THAT(Logistic::fit(examples, 3, 1).probabilities({0.5, 1}),
                testing::Pointwise(testing::DoubleNear(0.04), truth.probabilities({0.5, 1})));
    EXPECT_LT(std::abs(Logistic::fit(examples, 3, 1e6).weights[1][0]), 0.01)
        << "the penalty shrinks";
  }
}

Features with_loops(uint32_t loops) {
  Features features;
  features[Feature::statements] = 100;
  features[Feature::loops] = loops;
  return features;
}

TEST(Trainer, LearnsThatLoopsAreHotAndKeepsItsBudget) {
  Trainer trainer;
  for (const char* program : {"one", "two", "three"}) {
    CompileRecord record;
    record.profile_id = program;
    for (int i = 0; i < 500; ++i) {
      const bool hot = i % 25 == 0;
      record.facts.functions.emplace_back().features = with_loops(hot ? 4 : 0);
      record.decisions.emplace_back().share = hot ? 0.05F : 0;
      record.outcome.functions.emplace_back();
    }
    trainer.add(record);
  }
  const Trained trained = trainer.train(0.005).value();
  EXPECT_LE(trained.estimate.slowdown, 0.005);
  const Model model = Model::parse("m", trained.model.to_json()).value();
  const auto tier = [&](uint32_t loops) {
    return best_tier(with_loops(loops), model.expected_share(with_loops(loops)),
                     model.run_time_worth);
  };
  EXPECT_GE(tier(4), Tier::rich);
  EXPECT_EQ(tier(0), Tier::bare);
}

TEST(Model, AnotherFeatureListOrShapeIsRefused) {
  const Json shipped = Json::parse(Model::shipped().to_json());
  Json other = shipped;
  other["features"][3] = "colour";
  EXPECT_THAT(Model::parse("m.json", other.dump(2)).error(),
              testing::HasSubstr("m.json:3: the model has another feature list"));
  other = shipped;
  other["weights"][0].erase(0);
  EXPECT_THAT(Model::parse("m.json", other.dump()).error(), testing::HasSubstr("'weights'"));
}

TEST(Profile, SpendsAtMostItsBudgetOnSampledFunctions) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    SampledBinary binary{.name = "app", .functions = {}};
    for (unsigned i = 0; i < 300; ++i) {
      binary.functions.push_back(
          {100000U / (1 + (i * i)), 1 + (random() % 5000), "f" + std::to_string(i)});
    }
    const Profile profile = Profile::parse("p", format_profile({binary})).value();
    double slowdown = 0;
    for (const SampledFunction& function : binary.functions) {
      const Profile::Heat heat =
          profile.find("a.c", {function.name, false}).value_or(Profile::Heat{});
      slowdown += heat.share * kTiers[index_of(heat.tier)].slowdown;
    }
    EXPECT_GT(slowdown, 0);
    EXPECT_LT(slowdown, 0.01);
  }
}

}  // namespace
}  // namespace mlwrap
