#include <gmock/gmock.h>

#include "base/json_file.h"
#include "predictor/evaluate.h"
#include "predictor/profile.h"
#include "predictor/refine.h"
#include "tests/support/programs.h"

namespace mlwrap {
namespace {

using testing::HasSubstr;

TEST(Estimate, IsExactForTheModesThatWereMeasured) {
  const Program program = made_up_program(1);
  const auto all_in = [&](const Mode& mode) {
    return estimate(program, Modes(program.rows.size(), mode));
  };
  double bare_loss = 0;
  for (const Row& row : program.rows)
    bare_loss += row.finding ? row.share * row.finding->tier_losses[0] : 0;
  EXPECT_EQ(all_in(kFullMode).speedup, 1);
  EXPECT_EQ(all_in(kFullMode).slowdown, 0);
  EXPECT_NEAR(all_in({}).slowdown, bare_loss, 1e-6);
  EXPECT_NEAR(all_in({}).speedup, (1005 + (30.0 * kStepCount)) / 1005, 1e-3);
  EXPECT_EQ(estimate(program, oracle_modes(program)).slowdown, 0);
}

TEST(Training, RunsAStepOnlyWhereItPaysAndKeepsItsBudget) {
  const std::vector<Program> programs = made_up_programs(3);
  for (const Learner learner : {Learner::trees, Learner::linear}) {
    const auto [model, expected] = train(programs, learner, 0.001);
    EXPECT_LE(expected.mean_slowdown, 0.001);
    EXPECT_GT(expected.speedup, 2);
    const auto runs = [&](size_t step, uint32_t loops, uint32_t bit_ops) {
      return kSteps[step].runs_in(
          model.mode_for(features_with(loops, bit_ops), model.run_time_worth));
    };
    EXPECT_TRUE(runs(kHelpfulStep, 2, 0));
    EXPECT_TRUE(runs(kBitStep, 2, 10));
    EXPECT_FALSE(runs(kBitStep, 2, 0)) << "it would change nothing";
    EXPECT_FALSE(runs(kUselessStep, 2, 10)) << "it would gain nothing";
    EXPECT_GT(model.forecast(features_with(2, 0)).heat,
              2 * model.forecast(features_with(0, 0)).heat);
    EXPECT_EQ(model.mode_for(features_with(500, 0), model.run_time_worth), kFullMode)
        << "unfamiliar";
    EXPECT_EQ(train(programs, learner, 0.001).model.id, model.id);
  }
}

TEST(Evaluation, ALeftOutProgramTeachesNothing) {
  std::vector<Program> programs = made_up_programs(3);
  for (Row& row : programs[0].rows) {
    if (row.finding) row.finding->best[Property::pre] = 1;
  }
  const std::vector<Contestant> all = evaluate_learners(programs, 0.01);
  const auto errors_of = [&](std::string_view name) {
    return *std::ranges::find(all, name, &Contestant::name)->errors;
  };
  EXPECT_DOUBLE_EQ(errors_of("classifiers").false_negatives(Property::pre), 1.0 / 3);
  for (const char* name : {"classifiers", "by-function"}) {
    EXPECT_EQ(errors_of(name).false_negatives(Property::idioms), 0) << name;
    EXPECT_EQ(errors_of(name).false_positives(Property::idioms), 0) << name;
  }
}

TEST(Judging, AWorseCandidateIsRefused) {
  const std::vector<Program> programs = made_up_programs(2);
  const Model& shipped = Model::shipped();
  Model wasteful = shipped;
  wasteful.run_time_worth *= 1e6;
  const Verdict verdict = judge(wasteful, shipped, shipped, programs);
  EXPECT_GT(verdict.cost, 1);
  EXPECT_THAT(verdict.objection, HasSubstr("no better"));
  EXPECT_EQ(judge(shipped, wasteful, shipped, programs).objection, "");
}

TEST(Rows, ReadBackAsTheyWereWritten) {
  const std::string text = format_rows(made_up_program(1)) + format_rows(made_up_program(2));
  std::string as_saved = "\xEF\xBB\xBF";
  for (const char c : text) as_saved += c == '\n' ? " \r\n\r\n" : std::string(1, c);
  for (const std::string& given : {text, as_saved}) {
    const std::vector<Program> programs = parse_rows("r", given).value();
    ASSERT_EQ(programs.size(), 2);
    EXPECT_EQ(format_rows(programs[0]) + format_rows(programs[1]), text);
  }
}

TEST(Rows, DamageNamesItsLineOrIsHarmless) {
  Program program = made_up_program(1);
  program.rows.resize(3);
  const std::string text = format_rows(program);
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    std::string damaged = text;
    damaged[random() % text.size()] = "-9e\"[]{},x"[random() % 10];
    const auto programs = parse_rows("r", damaged);
    if (programs) {
      EXPECT_GE(Summary::of(Model::shipped(), *programs).speedup, 1);
    } else {
      EXPECT_THAT(programs.error(), testing::ContainsRegex("^r:[1-4]: ."));
    }
  }
}

TEST(Model, ShippedOneKeepsTheBudgetOnTheShippedRows) {
  ASSERT_GE(gate_programs().size(), 8);
  const Summary summary = Summary::of(Model::shipped(), gate_programs());
  EXPECT_LE(summary.mean_slowdown, 0.01);
  EXPECT_EQ(Model::shipped().sealed().id, Model::shipped().id);
}

TEST(Model, AnotherFeatureListOrShapeIsRefused) {
  const Json shipped = Json::parse(Model::shipped().to_json());
  Json other = shipped;
  other["features"][3] = "colour";
  EXPECT_THAT(Model::parse("m.json", other.dump(2)).error(),
              testing::HasSubstr("m.json:3: the model has another feature list"));
  other = shipped;
  other["scales"].erase(0);
  EXPECT_THAT(Model::parse("m.json", other.dump()).error(), testing::HasSubstr("'scales'"));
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
