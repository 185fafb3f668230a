#include "predictor/generated/expression.h"

#include <format>

#include "base/table.h"
#include "base/text.h"
#include "predictor/generated/code_tree.h"

namespace mlwrap {
namespace {

constexpr int kDeepestPattern = 8;
constexpr std::array kScopes{kAllNodes, lists::kStatements, lists::kPhis, lists::kPredecessors,
                             lists::kSuccessors};

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) {}

  Expression expression() {
    using enum Expression::Form;
    Expression whole{static_cast<Expression::Form>(one_of(kFormNames, word()))};
    expect('(');
    if (whole.form == value) {
      whole.subject = word_for(word());
    } else {
      if (whole.form != count) {
        const std::string_view scope = kScopes[one_of(kScopes, word())];
        whole.subject = scope == kAllNodes ? Word::none : word_for(scope);
        expect(':');
      }
      whole.pattern = pattern(0);
    }
    expect(')');
    if (!rest_.empty()) fail("expected the end");
    return whole;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(std::format("column {}: {}", text_.size() - rest_.size() + 1, cause));
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(char sign) {
    skip_spaces();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    skip_spaces();
    return true;
  }

  void expect(char sign) {
    if (!take(sign)) fail(std::format("expected '{}'", sign));
  }

  std::string_view word() {
    skip_spaces();
    const auto* end = std::ranges::find_if_not(
        rest_, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
    const std::string_view found(rest_.begin(), end);
    if (found.empty()) fail("expected a name");
    rest_.remove_prefix(found.size());
    return found;
  }

  size_t one_of(std::span<const std::string_view> names, std::string_view given) const {
    const auto found = std::ranges::find(names, lower_case(given));
    if (found != names.end()) return found - names.begin();
    std::string all;
    for (const std::string_view name : names) (all += all.empty() ? "" : ", ") += name;
    fail(mlwrap::quoted(given) + " is not one of " + all);
  }

  Pattern pattern(int depth) {
    if (depth > kDeepestPattern)
      fail(std::format("patterns are nested over {} deep", kDeepestPattern));
    Pattern terms;
    do {
      Term& term = terms.emplace_back(take('*') ? Word::none : word_for(word()));
      while (take('[')) {
        term.tests.push_back(test(depth));
        expect(']');
      }
    } while (take('|'));
    return terms;
  }

  Criterion test(int depth) {
    using enum Criterion::Kind;
    if (take('!')) return {lacks, word_for(word()), 0, {}};
    const std::string_view name = word();
    if (take(':')) {
      const auto place = parse_number<uint16_t>(name);
      if (place == 0) fail("children are numbered from 1");
      const size_t kind = place ? index_of(slot) : index_of(child) + one_of(kAxisNames, name);
      return {static_cast<Criterion::Kind>(kind), Word::none, place.value_or(0),
              pattern(depth + 1)};
    }
    const Word attribute = word_for(name);
    for (const auto& [sign, kind] : {std::pair('<', below), {'>', above}, {'=', is_number}}) {
      if (!take(sign)) continue;
      const std::string_view given = word();
      if (const auto number = parse_number<int64_t>(given)) return {kind, attribute, *number, {}};
      if (kind != is_number) fail("expected a whole number");
      return {is_word, attribute, static_cast<int64_t>(word_for(given)), {}};
    }
    return {has, attribute, 0, {}};
  }

  std::string_view text_;
  std::string_view rest_;
};

std::string pattern_text(const Pattern& pattern);

std::string test_text(const Criterion& test) {
  using enum Criterion::Kind;
  const std::string& name = text_of(test.attribute);
  switch (test.kind) {
    case has:
      return name;
    case lacks:
      return "!" + name;
    case is_word:
      return name + "=" + text_of(static_cast<Word>(test.value));
    case is_number:
      return std::format("{}={}", name, test.value);
    case below:
      return std::format("{}<{}", name, test.value);
    case above:
      return std::format("{}>{}", name, test.value);
    case slot:
      return std::format("{}: {}", test.value, pattern_text(test.pattern));
    default:
      return std::format("{}: {}", kAxisNames[index_of(test.kind) - index_of(child)],
                         pattern_text(test.pattern));
  }
}

std::string pattern_text(const Pattern& pattern) {
  std::string text;
  for (const Term& term : pattern) {
    (text += text.empty() ? "" : " | ") += term.kind == Word::none ? "*" : text_of(term.kind);
    for (const Criterion& test : term.tests) text += "[" + test_text(test) + "]";
  }
  return text;
}

}  // namespace

Result<Expression> Expression::parse(std::string_view text) {
  try {
    return Parser(text).expression();
  } catch (const std::runtime_error& error) {
    return failure(error.what());
  }
}

std::string Expression::text() const {
  std::string inside = form == Form::value ? text_of(subject) : pattern_text(pattern);
  if (form != Form::value && form != Form::count)
    inside = std::format("{}: {}", subject == Word::none ? kAllNodes : text_of(subject), inside);
  return std::format("{}({})", kFormNames[index_of(form)], inside);
}

}  // namespace mlwrap
