#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "predictor/extras/contest.h"
#include "predictor/extras/orders.h"
#include "predictor/extras/search.h"
#include "predictor/generated/families.h"
#include "predictor/hmod.h"
#include "predictor/model.h"
#include "predictor/statistics.h"

namespace mlwrap {
namespace {

using testing::HasSubstr;

TEST(Orders, AreAllThereAndParseBack) {
  EXPECT_EQ(std::set(std::from_range, all_orders()).size(), 1956);
  EXPECT_EQ(all_orders().size(), 1956);
  for (const PhaseOrder& order : all_orders()) EXPECT_EQ(parse_order(format_order(order)), order);
}

TEST(Hmod, ExtrasAreReadAsTypedAndWrittenBack) {
  const Mode mode = parse_hmod("m",
                               "unroll.factor.7 = 0\r\nPhases.Order = CCP, pre dce # why\r\n"
                               "UNROLL.FACTOR.2=16\nUNROLL.FACTOR=4\nLOOPS.LEVEL=3\n")
                        .value();
  EXPECT_EQ(summary_of(mode.extras),
            "LOOPS.LEVEL=3 PHASES.ORDER=ccp,pre,dce UNROLL.FACTOR=4 UNROLL.FACTOR.2=16 "
            "UNROLL.FACTOR.7=0");
  EXPECT_EQ(parse_hmod("m", format_hmod(mode)), mode);
  const auto fault = [](const char* text) { return parse_hmod("m", text).error_or("none"); };
  EXPECT_THAT(fault("\nUNROLL.FACTOR=17"),
              HasSubstr("m:2: UNROLL.FACTOR takes a value from 0 to 16, not '17'"));
  EXPECT_THAT(fault("UNROLL.FACTOR.x=2"), HasSubstr("a loop's number"));
  EXPECT_THAT(fault("PHASES.ORDER=ccp,dse"), HasSubstr("'dse' is not one of ccp, pre"));
  EXPECT_THAT(fault("PHASES.ORDER=ccp,ccp"), HasSubstr("twice"));
  EXPECT_THAT(fault("PHASES.ORDER="), HasSubstr("one or more"));
  EXPECT_THAT(fault("UNROLL.FACTOR=2\nUNROLL.FACTOR=learned"),
              HasSubstr("m:2: UNROLL.FACTOR has another"));
  EXPECT_THAT(fault("UNROLL.FACTOR=learned\nUNROLL.FACTOR=2"),
              HasSubstr("m:2: UNROLL.FACTOR has another"));
}

TEST(Statistics, AgreeWithWorkedExamples) {
  // The positive ranks add up to 40 of 55, with a mean of 27.5 and a deviation of 9.81.
  EXPECT_NEAR(signed_rank_p({1, 2, 3, 4, -5, 6, 7, 8, 9, -10, 0}), 0.2213, 1e-4);
  // Here they are all tied, and add up to 6 x 4.5, with a deviation of 6.36.
  EXPECT_NEAR(signed_rank_p({1, 1, 1, 1, 1, 1, -1, -1}), 0.1817, 1e-4);
  EXPECT_EQ(signed_rank_p({0, 0}), 1);
  EXPECT_EQ(trimmed_mean({1000, 1, 2, 3, 4, 5, 6, 7, 8, -1000}), 4.5);
}

TEST(DecisionTree, PrefersTheBetterRatioAndPrunesNoise) {
  Dice dice(3);
  std::array<std::vector<float>, 3> values;
  std::vector<uint8_t> labels;
  std::vector<uint8_t> truth;
  for (int i = 0; i < 400; ++i) {
    for (auto& column : values) column.push_back(static_cast<float>(dice.below(10)));
    truth.push_back(values[1][i] <= 3 ? 0 : 1 + static_cast<int>(values[2][i] > 6));
    labels.push_back(i % 25 == 0 ? (truth[i] + 1) % 3 : truth[i]);
  }
  std::fill(labels.begin() + 300, labels.end(), kNoClass);
  const std::array owned{Column(values[0]), Column(values[1]), Column(values[2])};
  const std::array columns{owned.data(), &owned[1], &owned[2]};
  const DecisionTree tree = DecisionTree::learn(columns, labels);
  ASSERT_EQ(tree.nodes.size(), 5);
  EXPECT_EQ(tree.nodes[0].column, 1);
  EXPECT_EQ(tree.nodes[0].threshold, 3);
  for (size_t i = 300; i < 400; ++i) EXPECT_EQ(tree.classify(columns, i), truth[i]);
}

// Loops that multiply by a constant gain 10% from factor 4, and those that multiply a constant lose
// as much. No count of a kind of node tells them apart.
class Planted : public testing::Test {
 protected:
  void SetUp() override {
    Dice dice(5);
    for (size_t i = 0; i < 120; ++i) {
      const bool gains = dice.below(2) == 0;
      CodeTree& tree = trees_.emplace_back("f", static_cast<uint32_t>(i + 1));
      CodeTreeBuilder builder(tree);
      builder.open("loop");
      for (size_t more = dice.below(4) + 1; more > 0; --more) {
        builder.open("mult");
        for (const bool first : {true, false}) {
          builder.open(first == gains ? "reg" : "const_int");
          builder.close();
        }
        builder.close();
      }
      builder.close();
      instances_.trees.push_back(&specimens_.emplace_back(*Specimen::of(tree)));
      instances_.programs.push_back(i % 6);
      instances_.functions.push_back(i);
      instances_.hand_written.push_back({static_cast<float>(tree.nodes.size())});
      Gains& own = instances_.gains.emplace_back(kLargestFactor + 1, -0.01F);
      own[4] = std::log(gains ? 1.1F : 1 / 1.1F);
      gainers_ += gains ? 1 : 0;
    }
  }

  std::vector<CodeTree> trees_;
  std::deque<Specimen> specimens_;
  Instances instances_{Space::unrolling};
  double gainers_ = 0;
  Dice dice_{1};
};

TEST_F(Planted, GeneratedFeaturesFindWhatHandWrittenOnesMiss) {
  const Grammar grammar = grammar_of(instances_.trees).value();
  const FeatureSet features = FeatureSet::generate(grammar, instances_, 50, dice_).value();
  const Scores scores = cross_validate(instances_, features, instances_.programs).value();
  const double best = std::pow(1.1, gainers_ / 120) - 1;
  for (const Method method :
       {Method::generated, Method::mutated, Method::true_cluster, Method::oracle}) {
    EXPECT_NEAR(scores[index_of(method)].gain, best, 1e-5);
    EXPECT_TRUE(scores[index_of(method)].is_significant());
  }
  EXPECT_FALSE(scores[index_of(Method::hand_written)].is_significant());

  Model model = Model::shipped();
  model.choosers[0] = features.learn(Classes::of(instances_, Syllabus(120, true)));
  EXPECT_EQ(choose_extras(model.sealed().choosers, trees_).loop_factors.size(), gainers_);
  std::string text = model.to_json();
  text.replace(text.find("\"4\""), 3, "\"17\"");
  EXPECT_THAT(Model::parse("m", text).error_or(""), HasSubstr("'unrolling': '17' is no factor"));
}

TEST_F(Planted, MutationReachesAFeatureThatWasNotDrawn) {
  const Grammar grammar = Grammar::parse("g",
                                         "depth 5\n{feature} ::= 1 count(mult{test})\n"
                                         "{test} ::= 1 [1: reg]\n{test} ::= 1 [1: reg][next: mult]")
                              .value();
  const Classes classes = Classes::of(instances_, Syllabus(120, true));
  int improved = 0;
  for (int round = 0; round < 10; ++round) {
    const FeatureSet one = FeatureSet::generate(grammar, instances_, 1, dice_).value();
    const double after = judge(instances_, one.directed(classes, dice_)->learn(classes))->gain;
    improved += after > judge(instances_, one.learn(classes))->gain ? 1 : 0;
    EXPECT_NEAR(after, std::pow(1.1, gainers_ / 120) - 1, 1e-5);
  }
  EXPECT_GT(improved, 0);
}

// Two functions with a loop each. Unrolling saves both instructions, but only `quick` time, and the
// third order breaks `quick`.
Result<Trial> simulated(const Assignment& assignment, bool timed, Dice& dice) {
  Trial trial{.right = true, .costs = {}, .units = {{}}};
  CompileRecord& unit = trial.units.front();
  for (const auto& [name, mode] : assignment.pins) {
    const uint8_t asked = mode.extras.factor_of(1);
    const uint8_t factor = asked == kOwnFactor ? 1 : asked;
    unit.facts.functions.emplace_back().symbol.name = name;
    unit.decisions.push_back({.reason = Reason::pin});
    unit.outcome.functions.emplace_back().loops = {{.number = 1, .factor = factor}};
    trial.costs[name] = (timed && name != "quick" ? 1000 : 600 + (400.0 / factor)) *
                        (timed ? 1 + (dice.share() / 10) : 1);
    trial.right &= name != "quick" || mode.extras.order != all_orders()[2];
  }
  return trial;
}

TEST(ExtrasSearch, TriesEveryOrderBlamesTheCulpritAndKeepsOnlyWhatTheClockConfirms) {
  Dice dice(1);
  ExtrasSearch search{{{"quick", "quick"}, {"same", "same"}}};
  while (search.unfinished(SIZE_MAX) > 0)
    ASSERT_TRUE(search.advance(SIZE_MAX,
                               [&](const Assignment& one) { return simulated(one, false, dice); }));
  const Speedups quick = search.quests[0].speedups();
  ASSERT_EQ(quick.by_order.size(), 1956);
  EXPECT_LT(quick.by_order[2], 1);
  EXPECT_THAT(search.quests[1].by_order, testing::Each(1));
  EXPECT_THAT(std::span(quick.loops.at(0).by_factor).first(5),
              testing::ElementsAre(1, 1, 1.25, 1.25, 1 / 0.7F));

  const auto winners = time_finalists(search, 10, [&](const Assignment& one) {
                         return simulated(one, true, dice);
                       }).value();
  EXPECT_EQ(summary_of(winners[0].extras), "UNROLL.FACTOR.1=4");
  EXPECT_NEAR(winners[0].speedup, 1 / 0.7, 0.05);
  EXPECT_EQ(winners[1].extras, Extras{});
}

}  // namespace
}  // namespace mlwrap
