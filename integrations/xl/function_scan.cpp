#include "integrations/xl/function_scan.h"

#include "base/text.h"
#include "predictor/relations.h"
#include "slicer/request.h"

namespace mlwrap::xl {
namespace {

constexpr double kTurnsOfALoop = 8;
constexpr unsigned kDeepestStatement = 1000;

struct OperatorRow {
  std::string_view spellings;
  // `statements` for one that counts as nothing more.
  Feature feature;
};

// Only those with two operands, and the increments.
constexpr std::array kOperators{
    OperatorRow{" + - += -= ++ -- ", Feature::statements},
    OperatorRow{" * / % *= /= %= ", Feature::products},
    OperatorRow{" & | << >> &= |= <<= >>= ", Feature::bit_ops},
    OperatorRow{" ^ ^= ", Feature::mixing_ops},
};

struct Place {
  unsigned loop_depth = 0;
  double frequency = 1;
  // Nothing runs after it.
  bool last = true;
  unsigned nesting = 0;
};

bool ends_an_operand(const Token& token) {
  return token.is_name() || token.kind == Kind::number || token.kind == Kind::literal ||
         token == ")" || token == "]";
}

bool is_assignment(const Token& token) {
  return token == "++" || token == "--" ||
         (token.kind == Kind::punctuator && token.text.ends_with('=') &&
          !is_among(std::array{"==", "!=", "<=", ">="}, token.text));
}

class Scanner {
 public:
  Scan run(const Token* body) {
    count(Feature::blocks);
    statement(body, past(body), {});
    scan_.features[Feature::longest_block] = std::max(longest_, straight_);
    scan_.features[Feature::expected_work] = to_count(work_);
    add_shares(scan_.features);
    return std::move(scan_);
  }

 private:
  void count(Feature feature, bool when = true) { scan_.features[feature] += when ? 1 : 0; }

  void add_work(const Place& place) {
    count(Feature::statements);
    count(Feature::loop_statements, place.loop_depth > 0);
    count(Feature::nested_statements, place.loop_depth > 1);
    work_ += place.frequency;
    ++straight_;
  }

  void add_branch(const Place& place) {
    add_work(place);
    count(Feature::branches);
    count(Feature::phis);
    scan_.features[Feature::blocks] += 2;
    longest_ = std::max(longest_, std::exchange(straight_, 0));
  }

  // Each of these gives the token after what it has read, which is never past `end`.
  const Token* statement(const Token* at, const Token* end, Place place) {
    if (at >= end) return end;
    if (++place.nesting > kDeepestStatement)
      throw slicer::Unsupported{"statements nested too deeply"};
    if (*at == "{") return block(at, place);
    if (*at == "do") return loop(at + 1, at + 1, end, place);
    if ((*at == "for" || *at == "while") && at[1] == "(")
      return loop(at + 1, past(at + 1), end, place);
    if ((*at == "if" || *at == "switch") && at[1] == "(") return choice(at, end, place);
    const bool label = *at == "case" || at[1] == ":";
    count(Feature::switch_cases, *at == "case");
    count(Feature::loop_cases, *at == "case" && place.loop_depth > 0);
    const Token* stop = at;
    while (stop < end && *stop != (label ? ":" : ";")) stop = past(stop);
    if (*at == "return") add_work(place);
    place.last |=
        *at == "return" || (stop + 1 < end && (stop[1] == "return" || stop[1] == "break"));
    if (!label) expression(at, stop, place);
    return std::min(stop + 1, end);
  }

  const Token* block(const Token* brace, const Place& place) {
    const Token* end = past(brace) - 1;
    for (const Token* at = brace + 1; at < end;) {
      const size_t earlier = scan_.calls.size();
      Place inner = place;
      inner.last = false;
      at = statement(at, end, inner);
      if (at < end || !place.last) continue;
      for (CallSite& call : std::span(scan_.calls).subspan(earlier)) call.last = true;
    }
    return end + 1;
  }

  const Token* choice(const Token* at, const Token* end, Place place) {
    for (;; ++at) {
      expression(at + 1, past(at + 1), place);
      add_branch(place);
      scan_.tests = true;
      place.frequency /= 2;
      at = statement(past(at + 1), end, place);
      if (at >= end || *at != "else") return at;
      if (at[1] != "if" || at[2] != "(") return statement(at + 1, end, place);
    }
  }

  const Token* loop(const Token* head, const Token* body, const Token* end, Place place) {
    // Macros wrap their statements in `do ... while (0)`.
    const Token* tail = past(body);
    if (head == body && *body == "{" && tail + 3 < end && tail[2] == "0" && tail[3] == ")") {
      block(body, place);
      return past(tail + 1);
    }
    count(Feature::loops);
    const uint32_t loops = scan_.features[Feature::loops];
    place.frequency *= kTurnsOfALoop;
    uint32_t& deepest = scan_.features[Feature::loop_depth];
    deepest = std::max(deepest, ++place.loop_depth);
    add_branch(place);
    expression(head, body, place);
    const Token* next = statement(body, end, place);
    count(Feature::inner_loops, loops == scan_.features[Feature::loops]);
    if (head != body || next + 1 >= end) return next;
    expression(next + 1, past(next + 1), place);
    return past(next + 1);
  }

  void expression(const Token* at, const Token* end, const Place& place) {
    for (; at < end; ++at) {
      if (at->kind != Kind::punctuator) continue;
      const bool binary = ends_an_operand(at[-1]);
      if (*at == "(" && binary && !is_a_cast_before(at)) add_call(at, place);
      if (*at == "?" || *at == "&&" || *at == "||") {
        add_branch(place);
        scan_.tests = true;
      } else if (*at == "->" || *at == "[" ||
                 (*at == "*" && !binary && at[-1].keyword == Keyword::none)) {
        add_access(at, place);
      } else if (binary || is_assignment(*at)) {
        add_operator(*at, place);
      }
    }
  }

  static bool is_a_cast_before(const Token* bracket) {
    return bracket[-1] == ")" && (bracket[-2] == "*" || bracket[-2].keyword == Keyword::type);
  }

  void add_operator(const Token& token, const Place& place) {
    const std::string spelling = " " + std::string(token.text) + " ";
    for (const auto& [spellings, feature] : kOperators) {
      if (!spellings.contains(spelling)) continue;
      add_work(place);
      count(feature, feature != Feature::statements);
      count(Feature::bit_ops, feature == Feature::mixing_ops);
      count(Feature::loop_bit_ops, place.loop_depth > 0 && (feature == Feature::bit_ops ||
                                                            feature == Feature::mixing_ops));
    }
  }

  // `at` is an arrow, a square bracket or a star.
  void add_access(const Token* at, const Place& place) {
    const Token* next = *at == "[" ? past(at) : at + 2;
    const bool stores = at[1].kind != Kind::end && is_assignment(*next);
    add_work(place);
    count(stores ? Feature::stores : Feature::loads);
    count(stores ? Feature::loop_stores : Feature::loop_loads, place.loop_depth > 0);
    count(Feature::constant_stores, stores && *next == "=" && next[1].kind == Kind::number);
    if (*at != "[") return;
    add_work(place);
    count(Feature::pointer_ops);
    count(Feature::loop_matrices, *next == "[" && place.loop_depth > 0);
  }

  void add_call(const Token* bracket, const Place& place) {
    const bool direct = bracket[-1].is_name() && bracket[-2] != "->" && bracket[-2] != ".";
    add_work(place);
    count(Feature::calls);
    count(Feature::loop_calls, place.loop_depth > 0);
    count(Feature::indirect_calls, !direct);
    count(Feature::text_calls, std::any_of(bracket, past(bracket), [](const Token& token) {
            return token.text.ends_with('"');
          }));
    if (direct) count_called_name(scan_.features, topics_of(bracket[-1].text));
    scan_.calls.push_back({direct ? bracket - 1 : nullptr, place.frequency, place.loop_depth,
                           place.last, scan_.tests});
  }

  Scan scan_;
  double work_ = 0;
  // Statements since the last branch, and the most so far.
  uint32_t straight_ = 0;
  uint32_t longest_ = 0;
};

}  // namespace

Scan scan_function(const Token* body) { return Scanner().run(body); }

}  // namespace mlwrap::xl
