#include "predictor/generated/families.h"

#include <cmath>
#include <format>
#include <set>

#include "base/text.h"
#include "predictor/generated/expression.h"

namespace mlwrap {
namespace {

constexpr int kPatternLevels = 4;
// A level takes a rule for the pattern, one for the kinds in it, and one for the term.
constexpr int kDepth = 2 + (3 * kPatternLevels);
constexpr size_t kThresholds = 8;
// A number that so large a share of the nodes has is worth a test of its own.
constexpr double kCommonValue = 0.05;
constexpr double kLikeliestTest = 0.9;
constexpr std::array kLists{lists::kStatements, lists::kPhis, lists::kPredecessors,
                            lists::kSuccessors};

// Where they split the numbers into about equal parts. Some lie above each.
std::set<int64_t> thresholds_of(const AttributeCensus& attribute) {
  std::set<int64_t> thresholds;
  uint64_t below = 0;
  for (const auto& [number, count] : attribute.numbers) {
    const uint64_t part = below * kThresholds / attribute.count;
    below += count;
    if (below * kThresholds / attribute.count > part && number < attribute.numbers.rbegin()->first)
      thresholds.insert(number);
  }
  return thresholds;
}

class Writer {
 public:
  Writer(const Census& census, const FamilyRow& family) : census_(census), family_(family) {}

  std::string write() {
    text_ = std::format(
        "# A grammar of the family `{}`. Each line is: {{RULE}} ::= WEIGHT TEXT\ndepth {}\n\n",
        family_.name, kDepth);
    write_features();
    for (const auto& [name, kind] : census_) write_term(name, kind);
    return std::move(text_);
  }

 private:
  using Choices = std::vector<std::pair<double, std::string>>;

  void add(std::string_view rule, double weight, std::string_view text) {
    text_ += std::format("{{{}}} ::= {:.3g}{}{}\n", rule, weight, text.empty() ? "" : " ", text);
  }

  [[nodiscard]] double weight_of(uint64_t count) const { return std::pow(count, family_.bias); }

  // Makes the rule give `before`, a pattern of these kinds, and `after`.
  void add_patterns(const std::string& rule, double weight, const std::string& before,
                    const std::string& kinds, std::string_view after) {
    const std::string term = "{" + kinds + "}";
    add(rule, weight * (1 - family_.alternatives), std::format("{}{}{}", before, term, after));
    if (family_.alternatives > 0)
      add(rule, weight * family_.alternatives,
          std::format("{}{} | {}{}", before, term, term, after));
  }

  void add_kinds(const std::string& rule, const Tally& kinds) {
    for (const auto& [kind, count] : kinds) add(rule, weight_of(count), "{term." + kind + "}");
  }

  void write_features() {
    std::map<std::string, Tally> scopes;
    for (const auto& [name, kind] : census_) {
      scopes["all"][name] = kind.count;
      if (!family_.blocks) continue;
      if (kind.in_blocks > 0) scopes[std::string(kAllNodes)][name] = kind.in_blocks;
      if (is_among(kLists, name) && kind.most_children > 0)
        scopes[name] = kind.neighbours.at("child");
    }
    for (const auto& [scope, kinds] : scopes) {
      if (scope == "all") {
        add_patterns("feature", 10, "count(", "in.all", ")");
      } else {
        const bool is_rich = scope == kAllNodes || scope == lists::kStatements;
        add_patterns("feature", is_rich ? 4 : 1, "{summary}(" + scope + ": ", "in." + scope, ")");
      }
    }
    for (const auto& [name, kind] : census_) {
      if (kind.roots == 0 || family_.attribute_tests == 0) continue;
      for (const auto& [attribute, seen] : kind.attributes) {
        if (seen.words.empty()) add("feature", 0.05, "value(" + attribute + ")");
      }
    }
    if (family_.blocks) {
      for (const auto& [weight, form] : Choices{{1, "min"}, {4, "max"}, {4, "mean"}, {1, "sum"}})
        add("summary", weight, form);
    }
    for (const auto& [scope, kinds] : scopes) add_kinds("in." + scope, kinds);
  }

  // None that every node passes, or none.
  [[nodiscard]] Choices tests_of(const std::string& name, const AttributeCensus& seen,
                                 uint64_t nodes) const {
    Choices tests;
    if (seen.count < nodes)
      tests = {{weight_of(seen.count), name}, {weight_of(seen.count), "!" + name}};
    for (const auto& [word, count] : seen.words) {
      if (count < nodes) tests.emplace_back(weight_of(count), name + "=" + word);
    }
    for (const auto& [number, count] : seen.numbers) {
      if (count < nodes &&
          static_cast<double>(count) >= kCommonValue * static_cast<double>(seen.count))
        tests.emplace_back(weight_of(count), std::format("{}={}", name, number));
    }
    for (const int64_t threshold : thresholds_of(seen)) {
      tests.emplace_back(weight_of(seen.count) / kThresholds,
                         std::format("{}<{}", name, threshold + 1));
      tests.emplace_back(weight_of(seen.count) / kThresholds,
                         std::format("{}>{}", name, threshold));
    }
    return tests;
  }

  // The operands of an expression have their slots, and the members of a list have none.
  [[nodiscard]] bool follows(const std::string& axis, const std::string& name,
                             const KindCensus& kind) const {
    const bool is_list = kind.roots > 0 || is_among(kLists, name);
    if (axis == "next") return family_.blocks;
    if (axis == "link" || axis == "user") return family_.links;
    return axis == "child" ? is_list || kind.most_children > kCountedSlots : !is_list;
  }

  // Each attribute and each neighbour has one place in the term, so that no two tests contradict.
  void write_term(const std::string& name, const KindCensus& kind) {
    std::map<std::string, Choices> tests;
    for (const auto& [attribute, seen] : kind.attributes) {
      Choices choices = tests_of(attribute, seen, kind.count);
      if (family_.attribute_tests > 0 && !choices.empty())
        tests[name + "@" + attribute] = std::move(choices);
    }
    std::vector<std::string> axes;
    for (const std::string& axis : std::views::keys(kind.neighbours)) {
      if (follows(axis, name, kind)) axes.push_back(axis);
    }
    std::string term = name;
    for (const std::string& rule : std::views::keys(tests)) term += "{" + rule + "}";
    for (const std::string& axis : axes) term += std::format("{{{}.{}}}", name, axis);
    text_ += "\n";
    add("term." + name, 1, term);
    for (const auto& [rule, choices] : tests) {
      const double chance =
          std::min(family_.attribute_tests / static_cast<double>(tests.size()), kLikeliestTest);
      double total = 0;
      for (const double weight : std::views::keys(choices)) total += weight;
      add(rule, 1 - chance, "");
      for (const auto& [weight, test] : choices)
        add(rule, chance * weight / total, "[" + test + "]");
    }
    for (const std::string& axis : axes) {
      const std::string rule = name + "." + axis;
      const double chance = family_.nested_patterns / static_cast<double>(axes.size());
      add(rule, 1 - chance, "");
      add_patterns(rule, chance, "[" + axis + ": ", rule + ".kinds", "]");
      add_kinds(rule + ".kinds", kind.neighbours.at(axis));
    }
  }

  const Census& census_;
  const FamilyRow& family_;
  std::string text_;
};

}  // namespace

std::string derive_grammar(const Census& census, const FamilyRow& family) {
  return Writer(census, family).write();
}

Result<Grammar> grammar_of(Specimens trees, const FamilyRow& family) {
  return Grammar::parse("the grammar of these trees", derive_grammar(take_census(trees), family));
}

}  // namespace mlwrap
