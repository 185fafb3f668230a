#include "slicer/preprocessor/condition.h"

#include <charconv>
#include <compare>

#include "base/text.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

constexpr int kDeepestCondition = 1000;

struct Value {
  uint64_t bits = 0;
  bool is_unsigned = false;

  [[nodiscard]] int64_t as_signed() const { return static_cast<int64_t>(bits); }
  [[nodiscard]] bool negative() const { return !is_unsigned && as_signed() < 0; }
};

struct OperatorRow {
  Name name;
  int precedence;
};

constexpr auto kOperators = std::to_array<OperatorRow>({
    {'*', 11},       {'/', 11},       {'%', 11},       {'+', 10}, {'-', 10},
    {word("<<"), 9}, {word(">>"), 9}, {'<', 8},        {'>', 8},  {word("<="), 8},
    {word(">="), 8}, {word("=="), 7}, {word("!="), 7}, {'&', 6},  {'^', 5},
    {'|', 4},        {word("&&"), 3}, {word("||"), 2}, {'?', 1},
});

[[noreturn]] void refuse() { throw Unsupported{"an unusual #if"}; }

Value truth(bool yes) { return {yes ? 1U : 0U}; }

Value number(std::string_view text) {
  int base = text.starts_with('0') ? 8 : 10;
  if (text.size() > 2 && base == 8 && contains("xXbB", text.substr(1, 1))) {
    base = (text[1] | 32) == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  Value value;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value.bits, base);
  const std::string_view suffix(end, text.end());
  if (error != std::errc{} || suffix.find_first_not_of("uUlL") != std::string_view::npos) refuse();
  value.is_unsigned = suffix.find_first_of("uU") != std::string_view::npos;
  if (!value.is_unsigned && value.negative() && base == 10) refuse();
  value.is_unsigned |= value.negative();
  return value;
}

Value shift(Value left, Value right, bool up) {
  const uint64_t distance = right.negative() ? -right.bits : right.bits;
  if (up != right.negative()) return {distance < 64 ? left.bits << distance : 0, left.is_unsigned};
  if (left.negative())
    return {static_cast<uint64_t>(left.as_signed() >> std::min<uint64_t>(distance, 63))};
  return {distance < 64 ? left.bits >> distance : 0, left.is_unsigned};
}

Value apply(Name name, Value left, Value right, bool counts) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const auto order =
      is_unsigned ? left.bits <=> right.bits : left.as_signed() <=> right.as_signed();
  switch (name) {
    case '*':
      return {left.bits * right.bits, is_unsigned};
    case '/':
    case '%': {
      if (!counts) return {0, is_unsigned};
      if (right.bits == 0) refuse();
      const auto widen = [&](Value value) -> __int128_t {
        return is_unsigned ? __int128_t{value.bits} : value.as_signed();
      };
      return {static_cast<uint64_t>(name == '/' ? widen(left) / widen(right)
                                                : widen(left) % widen(right)),
              is_unsigned};
    }
    case '+':
      return {left.bits + right.bits, is_unsigned};
    case '-':
      return {left.bits - right.bits, is_unsigned};
    case '&':
      return {left.bits & right.bits, is_unsigned};
    case '^':
      return {left.bits ^ right.bits, is_unsigned};
    case '|':
      return {left.bits | right.bits, is_unsigned};
    case word("<<"):
    case word(">>"):
      return shift(left, right, name == word("<<"));
    case '<':
    case word(">="):
      return truth(std::is_lt(order) == (name == '<'));
    case '>':
    case word("<="):
      return truth(std::is_gt(order) == (name == '>'));
    case word("=="):
    case word("!="):
      return truth(std::is_eq(order) == (name == word("==")));
    case word("&&"):
      return truth(left.bits != 0 && right.bits != 0);
    default:
      return truth(left.bits != 0 || right.bits != 0);
  }
}

class Evaluator {
 public:
  Evaluator(std::span<const Token> tokens, const Names& names) : rest_(tokens), names_(names) {}

  bool run() {
    const Value value = binary(1, true, 0);
    if (!rest_.empty()) refuse();
    return value.bits != 0;
  }

 private:
  Token take() {
    if (rest_.empty()) refuse();
    const Token token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }

  // `counts` is false in an operand that `&&`, `||` or `?` leaves out.
  Value binary(int lowest, bool counts, int depth) {
    Value left = unary(counts, depth + 1);
    while (!rest_.empty()) {
      const auto* row = std::ranges::find(kOperators, rest_.front().name, &OperatorRow::name);
      if (row == kOperators.end() || row->precedence < lowest) break;
      take();
      const bool yes = left.bits != 0;
      if (row->name == '?') {
        const Value one = binary(1, counts && yes, depth + 1);
        if (take().name != ':') refuse();
        const Value other = binary(1, counts && !yes, depth + 1);
        left = {yes ? one.bits : other.bits, one.is_unsigned || other.is_unsigned};
      } else {
        const bool decided = row->name == (yes ? word("||") : word("&&"));
        left =
            apply(row->name, left, binary(row->precedence + 1, counts && !decided, depth), counts);
      }
    }
    return left;
  }

  Value unary(bool counts, int depth) {
    if (depth > kDeepestCondition) refuse();
    const Token token = take();
    const std::string_view text = names_[token.name].text();
    if (token.kind == Kind::number) return number(text);
    if (token.kind == Kind::identifier)
      return truth(token.name == word("true") && names_.dialect().c23);
    if (token.kind == Kind::literal && text.size() == 3 && text[0] == '\'' &&
        (text[1] & 0x80) == 0) {
      return {static_cast<uint64_t>(text[1]), names_.dialect().unsigned_char};
    }
    if (token.name == '(') {
      const Value value = binary(1, counts, depth);
      if (take().name != ')') refuse();
      return value;
    }
    if (!contains("+-~!", text) || text.size() != 1) refuse();
    Value value = unary(counts, depth + 1);
    if (token.name == '-') value.bits = -value.bits;
    if (token.name == '~') value.bits = ~value.bits;
    return token.name == '!' ? truth(value.bits == 0) : value;
  }

  std::span<const Token> rest_;
  const Names& names_;
};

}  // namespace

bool holds(std::span<const Token> condition, const Names& names) {
  return Evaluator(condition, names).run();
}

}  // namespace mlwrap::slicer
