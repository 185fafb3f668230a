#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "predictor/generated/families.h"
#include "predictor/generated/pool.h"
#include "predictor/generated/tree_file.h"

namespace mlwrap {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string line_for(std::string root) {
  std::erase(root, '\n');
  return R"({"mlwrap_tree": 1, "function": "f", "tree": )" + root + "}\n";
}

CodeTree tree_of(const std::string& root) {
  CodeTree tree;
  const auto read =
      parse_trees("tree", line_for(root), [&](CodeTree one) { tree = std::move(one); });
  EXPECT_EQ(read.error_or(""), "");
  return tree;
}

float value(const std::string& feature, const std::string& root) {
  return value_of(Expression::parse(feature).value(), Specimen::of(tree_of(root)).value());
}

// x = (a + b) * 2 + ((c + 1) * 3) * d
constexpr const char* kSum = R"(["assign", {}, ["variable", {}], ["plus", {},
  ["times", {}, ["plus", {}, ["variable", {}], ["variable", {}]], ["constant", {"value": 2}]],
  ["times", {}, ["times", {}, ["plus", {}, ["variable", {}], ["constant", {"value": 1}]],
                              ["constant", {"value": 3}]], ["variable", {}]]]])";

constexpr const char* kRtlLoop =
    R"(["loop", {"avg_insns": 28, "has_assumptions": false}, ["block", {},
  ["statements", {},
    ["insn", {}, ["plus", {}, ["reg", {"mode": "DI"}], ["reg", {"mode": "SI"}]]],
    ["insn", {}, ["plus", {}, ["reg", {"mode": "SI"}], ["reg", {"mode": "DI"}]]],
    ["insn", {}, ["plus", {}, ["reg", {"mode": "DI"}], ["const_int", {}]]],
    ["insn", {}, ["compare", {"mode": "CCZ"}, ["mem", {"frame_related": true}],
                  ["component_ref", {}, ["null", {}]]]],
    ["insn", {}, ["compare", {"mode": "CCZ"}, ["mem", {"frame_related": true, "return_val": true}],
                  ["component_ref", {}, ["null", {}]]]]]]])";

constexpr const char* kFunction = R"(["function", {"blocks": 2},
  ["block", {"id": 1}, ["preds", {}, ["edge", {"fallthru": true}]], ["phis", {}],
    ["statements", {}, ["label_expr", {}], ["cond_expr", {}, ["ne_expr", {}, ["real_cst", {}]]],
                       ["label_expr", {}], ["assign", {"id": 7}], ["cond_expr", {}, ["ne_expr", {}]]]],
  ["block", {"depth": 1},
    ["preds", {}, ["edge", {"fallthru": true, "link": 1}], ["edge", {"fallthru": true}],
                  ["edge", {"fallthru": true, "exec": true}]],
    ["phis", {}, ["phi", {}, ["ssa_name", {"link": 7}], ["real_cst", {}]]],
    ["statements", {}, ["real_cst", {}], ["label_expr", {}], ["cond_expr", {}, ["eq_expr", {}]]]]])";

TEST(FeatureLanguage, ExpressesThePapersFigure2) {
  EXPECT_EQ(value("count(times[1: plus][2: constant])", kSum), 2);
}

TEST(FeatureLanguage, ExpressesThePapersFeaturesOfRtl) {
  EXPECT_EQ(value("count(plus[1: reg[mode=DI]][2: reg])", kRtlLoop), 1);
  EXPECT_EQ(value("count(compare[mode=CCZ][1: mem[frame_related][!return_val]]"
                  "[2: component_ref[1: null]])",
                  kRtlLoop),
            1);
  EXPECT_EQ(value("count(loop[avg_insns<54][!has_assumptions])", kRtlLoop), 1);
  EXPECT_EQ(value("count(loop[avg_insns<28][!has_assumptions])", kRtlLoop), 0);
}

TEST(FeatureLanguage, ExpressesThePapersFeaturesOfBlocks) {
  EXPECT_EQ(value("sum(statements: label_expr[next: cond_expr[1: ne_expr]])", kFunction), 1);
  EXPECT_EQ(value("mean(statements: real_cst)", kFunction), 0.5);
  EXPECT_EQ(value("mean(nodes: real_cst)", kFunction), 1.5);
  EXPECT_EQ(value("min(preds: *[fallthru][!exec])", kFunction), 1);
  EXPECT_EQ(value("max(preds: *[fallthru][!exec])", kFunction), 2);
  EXPECT_EQ(value("min(phis: phi)", kFunction), 0);
}

TEST(FeatureLanguage, FollowsLinksAndCountsEachNodeOnce) {
  EXPECT_EQ(value("count(phi[child: ssa_name[link: assign]])", kFunction), 1);
  EXPECT_EQ(value("count(*[user: ssa_name | edge])", kFunction), 2);
  EXPECT_EQ(value("count(constant[value>1] | constant[value<3] | *[value=1])", kSum), 3);
  EXPECT_EQ(value("count(plus[3: *] | unheard_of | constant[value=times])", kSum), 0);
  EXPECT_EQ(value(" VALUE ( blocks ) ", kFunction), 2);
}

TEST(FeatureLanguage, LinksThatLeadRoundAreNotWalkedAgain) {
  std::string root = R"(["function", {"id": 1})";
  for (int i = 0; i < 3000; ++i) root += R"(, ["edge", {"link": 1}])";
  EXPECT_EQ(
      value("count(*[link: *[user: *[link: *[user: *[link: *[user: *[link: *[user: phi]]]]]]]])",
            root + "]"),
      0);
}

TEST(FeatureLanguage, NamesTheColumnOfAFault) {
  const auto fault = [](const std::string& text) {
    return Expression::parse(text).error_or("none");
  };
  EXPECT_EQ(fault("count(plus[1: reg)"), "column 18: expected ']'");
  EXPECT_THAT(fault("median(nodes: plus)"), HasSubstr("'median' is not one of count, value"));
  EXPECT_THAT(fault("count(plus[0: reg])"), HasSubstr("numbered from 1"));
  EXPECT_THAT(fault("count(plus[bits<many])"), HasSubstr("whole number"));
  std::string deep = "count(a";
  for (int i = 0; i < 100'000; ++i) deep += "[1: a";
  EXPECT_THAT(fault(deep), HasSubstr("nested over"));
}

TEST(TreeFile, ReadsWhatItWritesAndNamesTheLineOfAFault) {
  const std::vector trees{tree_of(kFunction), tree_of(kRtlLoop)};
  const std::string text = format_trees("a.c", trees);
  std::vector<CodeTree> again;
  ASSERT_TRUE(parse_trees("a", "\xEF\xBB\xBF\r\n" + text,
                          [&](CodeTree one) { again.push_back(std::move(one)); }));
  EXPECT_EQ(format_trees("a.c", again), text);
  const auto fault = [&](const std::string& line) {
    return parse_trees("a", text + line, [](const CodeTree&) {}).error_or("none");
  };
  EXPECT_THAT(fault("{}"), HasSubstr("a:3: not a tree"));
  EXPECT_THAT(fault(line_for(R"(["f", {"link": 3}])")), HasSubstr("a:3: a link names an id"));
  EXPECT_THAT(fault(line_for(R"(["f", {}, 5])")), HasSubstr("a:3: a node must be"));
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += R"(["f",{},)";
  EXPECT_THAT(fault(line_for(deep + R"(["f",{}])" + std::string(100'000, ']'))),
              HasSubstr("nested over"));
}

TEST(TreeFile, DamagedNumbersMakeNoTreeOrASoundOne) {
  Dice dice(1);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    CodeTree tree = tree_of(kFunction);
    CodeTree::Node& node = tree.nodes[dice.below(tree.nodes.size())];
    *std::array{&node.kind, &node.end, &node.attributes_end, &node.link}[dice.below(4)] =
        dice.below(60);
    const auto specimen = Specimen::of(tree);
    refused += specimen ? 0 : 1;
    if (!specimen) continue;
    EXPECT_EQ(
        value_of(Expression::parse("count(*[child: *[next: *][link: *]] | *)").value(), *specimen),
        tree.nodes.size());
  }
  EXPECT_GT(refused, 100);
}

class GrammarTest : public testing::Test {
 protected:
  const std::vector<Specimen> specimens_{*Specimen::of(tree_of(kSum)),
                                         *Specimen::of(tree_of(kRtlLoop)),
                                         *Specimen::of(tree_of(kFunction))};
  const std::vector<const Specimen*> trees_{specimens_.data(), &specimens_[1], &specimens_[2]};
  Dice dice_{7};

  // Each test, alone with the kinds that it names, holds somewhere.
  void expect_possible(const Pattern& pattern) {
    for (const Term& term : pattern) {
      for (Criterion test : term.tests) {
        expect_possible(test.pattern);
        for (Term& inner : test.pattern) inner.tests.clear();
        const Expression alone{.pattern = {{term.kind, {test}}}};
        EXPECT_GT(std::ranges::max(values_of({&alone, 1}, trees_)[0]), 0) << alone.text();
      }
    }
  }
};

TEST_F(GrammarTest, SentencesAndTheirMutantsArePossibleShortAndParseBack) {
  for (const FamilyRow& family : kFamilies) {
    const Grammar grammar = grammar_of(trees_, family).value();
    std::string all;
    for (int round = 0; round < 200; ++round) {
      Sentence sentence = grammar.generate(dice_).value();
      for (int mutation = 0; mutation < 4; ++mutation) {
        const auto feature = Expression::parse(sentence.text);
        ASSERT_TRUE(feature) << sentence.text;
        EXPECT_EQ(feature->text(), sentence.text);
        EXPECT_LT(sentence.text.size(), 1000);
        expect_possible(feature->pattern);
        all += sentence.text;
        sentence = grammar.mutate(sentence, dice_).value();
      }
    }
    EXPECT_EQ(contains(all, "[mode=DI]"), family.attribute_tests > 0) << family.name;
    EXPECT_EQ(contains(all, " | "), family.alternatives > 0) << family.name;
    EXPECT_EQ(contains(all, "[next: "), family.blocks) << family.name;
    EXPECT_EQ(contains(all, "(phis: "), family.blocks) << family.name;
    EXPECT_EQ(contains(all, "[link: "), family.links) << family.name;
  }
}

TEST_F(GrammarTest, PoolHasNoConstantOrRepeatedFeatureAndTheSeedDecides) {
  const Grammar grammar = grammar_of(trees_).value();
  const auto texts_from = [&](uint64_t seed) {
    Pool pool(grammar, trees_);
    Dice dice(seed);
    EXPECT_TRUE(pool.fill(12, dice));
    std::set<std::vector<float>> columns;
    std::string texts;
    for (size_t i = 0; i < pool.size(); ++i) {
      columns.insert(pool[i].values);
      EXPECT_GT(std::set(std::from_range, pool[i].values).size(), 1);
      texts += pool[i].feature.text();
    }
    EXPECT_EQ(columns.size(), 12);
    return texts;
  };
  EXPECT_EQ(texts_from(1), texts_from(1));
  EXPECT_NE(texts_from(1), texts_from(2));
}

TEST_F(GrammarTest, DepthEndsRecursionAndFaultsAreNamed) {
  const auto outcome = [&](const std::string& text) {
    const auto sentence =
        Grammar::parse("g", text).and_then([&](const Grammar& one) { return one.generate(dice_); });
    return sentence ? sentence->text : sentence.error();
  };
  const std::string tripling = "{feature} ::= 1e9 {feature}{feature}{feature}\n{feature} ::= 1 a\n";
  EXPECT_EQ(outcome("\xEF\xBB\xBF"
                    "DEPTH 3\r\n\r\n" +
                    tripling),
            "aaaaaaaaa");
  EXPECT_THAT(outcome("depth 100\n" + tripling), HasSubstr("g: its sentences explode"));
  EXPECT_EQ(outcome("depth 9\n{feature} ::= 1 {feature}a"),
            "g:1: no sentence ends within this depth");
  EXPECT_THAT(outcome("depth 9\n{feature} ::= 1 count({term})"), HasSubstr("g:2: {term} has no"));
  EXPECT_EQ(outcome("depth 9\n{feature} ::= count(a)"), "g:2: 'count(a)' is no weight");
  EXPECT_THAT(outcome(tripling), Not("a"));
}

}  // namespace
}  // namespace mlwrap
