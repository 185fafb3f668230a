// Turns the structure of trees into a grammar, in one of several families (docs/features.md).
#pragma once

#include <array>

#include "predictor/generated/census.h"
#include "predictor/generated/grammar.h"

namespace mlwrap {

struct FamilyRow {
  std::string_view name;
  // How many a term has, on average. With alternatives, nested patterns must stay below 1, or
  // sentences would explode.
  double attribute_tests;
  double nested_patterns;
  // The share of the patterns that have a second term.
  double alternatives;
  // Summaries over blocks, and sequences of statements.
  bool blocks;
  // Tests that follow definitions, uses and edges.
  bool links;
  // A kind is drawn by this power of its count: 1 favours the common ones, and 0 none.
  double bias;
};

inline constexpr std::array kFamilies{
    FamilyRow{"shapes", 0, 0.85, 0, false, false, 1},
    FamilyRow{"attributes", 0.7, 0.7, 0.1, false, false, 0.5},
    FamilyRow{"blocks", 0.7, 0.7, 0.1, true, false, 0.5},
    FamilyRow{"graphs", 0.7, 0.75, 0.1, true, true, 0.5},
};
inline constexpr const FamilyRow& kDefaultFamily = kFamilies.back();

// In the form that `Grammar::parse` reads. Each test in it holds for some node of its term's kind.
std::string derive_grammar(const Census& census, const FamilyRow& family);

// The same, ready for use. It fails only for trees whose words are not those of the language.
Result<Grammar> grammar_of(Specimens trees, const FamilyRow& family = kDefaultFamily);

}  // namespace mlwrap
