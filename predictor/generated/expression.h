// The language of generated features, and its text form (docs/features.md):
//
//   count(mult_expr[1: ssa_name[link: phi]][2: integer_cst[value>1]])
//   max(statements: call[!builtin] | asm)
#pragma once

#include <array>
#include <vector>

#include "base/result.h"
#include "predictor/generated/word.h"

namespace mlwrap {

struct Term;
// A node matches if it matches any of them.
using Pattern = std::vector<Term>;

struct Criterion {
  // The first six look at an attribute, and the others at a node nearby.
  enum class Kind : uint8_t {
    has,
    lacks,
    is_word,
    is_number,
    below,
    above,
    slot,
    child,
    next,
    link,
    user
  };

  Kind kind = Kind::has;
  Word attribute = Word::none;
  // A number, a word's number or a slot, from 1.
  int64_t value = 0;
  Pattern pattern;
};

struct Term {
  // `none` matches every kind.
  Word kind = Word::none;
  // All must hold.
  std::vector<Criterion> tests{};
};

struct Expression {
  // All but the first two sum up the matches in each block.
  enum class Form : uint8_t { count, value, sum, min, max, mean };

  Form form = Form::count;
  // For `value`, the root's attribute. For a summary, the list whose members it counts, or `none`
  // for all of a block's nodes.
  Word subject = Word::none;
  Pattern pattern{};

  // The error tells the column.
  static Result<Expression> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

inline constexpr std::array<std::string_view, 6> kFormNames{"count", "value", "sum",
                                                            "min",   "max",   "mean"};
// From `child` on.
inline constexpr std::array<std::string_view, 4> kAxisNames{"child", "next", "link", "user"};
// Stands for all of a block's nodes, in place of a list.
inline constexpr std::string_view kAllNodes = "nodes";

}  // namespace mlwrap
