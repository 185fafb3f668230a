#include "slicer/preprocessor/outline.h"

#include <algorithm>

#include "base/table.h"
#include "base/text.h"
#include "slicer/preprocessor/characters.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

struct DirectiveRow {
  std::string_view name;
  Directive kind;
};

constexpr auto kDirectives = std::to_array<DirectiveRow>({
    {"define", Directive::define},
    {"include", Directive::include},
    {"endif", Directive::endif},
    {"ifdef", Directive::ifdef},
    {"ifndef", Directive::ifndef},
    {"if", Directive::if_},
    {"else", Directive::else_},
    {"elif", Directive::elif},
    {"undef", Directive::undef},
    {"include_next", Directive::include_next},
    {"line", Directive::line},
    {"pragma", Directive::pragma},
    {"warning", Directive::passed_on},
    {"ident", Directive::passed_on},
});

constexpr std::array<std::string_view, 5> kRawStringPrefixes{"R", "LR", "uR", "UR", "u8R"};

// Those at which the scan of a line must look twice.
constexpr auto kStops = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("\n/\\\"'")) table[c] = true;
  return table;
}();

// Rare spellings that change where a comment, a string or a line ends.
void refuse_oddities(std::string_view text, const Dialect& dialect) {
  const auto for_each = [&](char wanted, const auto& is_odd, const char* what) {
    for (size_t at = 0; (at = text.find(wanted, at)) != std::string_view::npos; ++at) {
      if (is_odd(&text[at])) throw Unsupported{what};
    }
  };
  for_each('\0', [](const char*) { return true; }, "a zero byte");
  for_each('\r', [](const char* at) { return at[1] != '\n'; }, "a lone carriage return");
  const auto is_odd_splice = [&](const char* at) {
    const char* after = at + 1;
    while (is_blank(*after)) ++after;
    if (*after != '\n') return false;
    const char before = at == text.data() ? ' ' : at[-1];
    // Only the first splice of a run can split a token, so only that looks past the run.
    const char next = before == '\n' ? at[splice_at(at)] : *after_splices(at);
    const bool splits =
        (before == '*' && next == '/') || (before == '/' && (next == '*' || next == '/'));
    return splice_at(at) == 0 || splits || before == '\\' || next == '\0';
  };
  for_each('\\', is_odd_splice, "an unusual backslash at the end of a line");
  if (!dialect.strict) return;
  const auto is_trigraph = [](const char* at) {
    return at[1] == '?' && contains("=/'()!<>-", {at + 2, 1});
  };
  for_each('?', is_trigraph, "a trigraph");
}

class Outliner {
 public:
  Outliner(std::string_view text, const Dialect& dialect)
      : start_(text.data()), limit_(start_ + text.size()), counted_(start_), dialect_(dialect) {}

  std::vector<Segment> run() {
    const char* run_start = start_;
    for (const char* at = start_; at < limit_;) {
      const char* first = skip_blanks(at);
      if (first[0] == '%' && first[1] == ':') throw Unsupported{"a digraph"};
      if (*first == '#') {
        run_start = at = add_directive(at, skip_blanks(first + 1));
        continue;
      }
      at = line_end(first);
      if (*first == '\n') continue;
      if (segments_.empty() || segments_.back().kind != Directive::text) add(run_start);
      segments_.back().end = at - start_;
    }
    if (!open_.empty()) throw Unsupported{"an unterminated conditional"};
    return std::move(segments_);
  }

 private:
  const char* skip_comment(const char* at) const {
    at = comment_end(at, limit_);
    if (at == nullptr) throw Unsupported{"an unterminated comment"};
    return at;
  }

  const char* skip_blanks(const char* at) const {
    for (;;) {
      while (is_blank(*at)) ++at;
      if (splice_at(at) == 0 && !comment_at(at)) return at;
      at = comment_at(at) ? skip_comment(at) : at + splice_at(at);
    }
  }

  const char* skip_quote(const char* at) const {
    const char* prefix = at;
    while (prefix > start_ && (in_word(prefix[-1]) || prefix[-1] == '.')) --prefix;
    if (*at == '"' && is_among(kRawStringPrefixes, {prefix, at})) throw Unsupported{"a raw string"};
    if (*at == '\'' && dialect_.c23 && (is_digit(*prefix) || *prefix == '.') && in_word(at[1])) {
      throw Unsupported{"a digit separator"};
    }
    return quote_end(at);
  }

  // After the line break.
  const char* line_end(const char* at) const {
    for (;;) {
      while (!kStops[static_cast<unsigned char>(*at)]) ++at;
      if (*at == '\n') return at + 1;
      if (*at == '"' || *at == '\'') {
        at = skip_quote(at);
      } else {
        at = comment_at(at) ? skip_comment(at) : at + std::max<size_t>(1, splice_at(at));
      }
    }
  }

  Segment& add(const char* begin) {
    line_ += std::count(counted_, begin, '\n');
    counted_ = begin;
    return segments_.emplace_back(
        Segment{.begin = static_cast<uint32_t>(begin - start_), .line = line_});
  }

  const char* add_directive(const char* begin, const char* keyword) {
    using enum Directive;
    const std::string_view spelling(keyword, word_end(keyword));
    if (in_word(*after_splices(spelling.end()))) {
      throw Unsupported{"a directive's name on two lines"};
    }
    if (spelling.starts_with("elif") && spelling != "elif") throw Unsupported{"#elifdef"};
    Segment& segment = add(begin);
    const DirectiveRow* row = find_row(kDirectives, spelling);
    segment.kind = row != nullptr ? row->kind : unsupported;
    if (*keyword == '\n') segment.kind = null;
    const char* operand = skip_blanks(spelling.end());
    if (const char* tested = segment.kind == if_ ? negated_macro(operand) : nullptr) {
      segment.kind = ifndef;
      operand = tested;
    }
    const std::string_view name = name_at(operand, segment.kind);
    const char* end = line_end(name.end());
    segment.operand = operand - start_;
    segment.end = end - start_;
    segment.hash = hash_of({begin, end});
    const bool header = segment.kind == include || segment.kind == include_next;
    if (header && !name.empty() && *skip_blanks(name.end()) != '\n') segment.kind = unsupported;
    if (name.size() <= UINT16_MAX) segment.name_size = name.size();
    segment.name_hash = hash_of(name);
    nest(segment.kind);
    return end;
  }

  // Empty if it is not plain to see.
  static std::string_view name_at(const char* at, Directive kind) {
    using enum Directive;
    if ((kind == include || kind == include_next) && (*at == '<' || *at == '"')) {
      const char* close = at + 1 + std::strcspn(at + 1, *at == '<' ? ">\\\n" : "\"\\\n");
      return {at, *close == '\\' || *close == '\n' ? at : close + 1};
    }
    if (kind != define && kind != undef && kind != ifdef && kind != ifndef) return {at, at};
    const char* end = word_end(at);
    const char next = *after_splices(end);
    return {at, in_word(next) || next == '$' || next == '\\' || (next & 0x80) != 0 ? at : end};
  }

  // X, if the line is `!defined X` or `!defined(X)`. GCC takes that for a header's guard too.
  const char* negated_macro(const char* at) const {
    if (*at != '!') return nullptr;
    at = skip_blanks(at + 1);
    if (std::string_view(at, word_end(at)) != "defined") return nullptr;
    at = skip_blanks(word_end(at));
    const char* name = *at == '(' ? skip_blanks(at + 1) : at;
    const char* rest = skip_blanks(word_end(name));
    if (*at == '(' && *rest != ')') return nullptr;
    return *(*at == '(' ? skip_blanks(rest + 1) : rest) == '\n' ? name : nullptr;
  }

  void nest(Directive kind) {
    using enum Directive;
    const uint32_t index = segments_.size() - 1;
    if (kind == elif || kind == else_ || kind == endif) {
      if (open_.empty() || (kind != endif && segments_[open_.back()].kind == else_)) {
        throw Unsupported{"an unbalanced conditional"};
      }
      segments_[open_.back()].next = index;
      open_.pop_back();
    }
    if (kind >= if_ && kind <= else_) open_.push_back(index);
  }

  const char* start_;
  const char* limit_;
  const char* counted_;
  uint32_t line_ = 1;
  const Dialect& dialect_;
  std::vector<Segment> segments_;
  std::vector<uint32_t> open_;
};

}  // namespace

std::vector<Segment> outline(std::string_view text, const Dialect& dialect) {
  refuse_oddities(text, dialect);
  return Outliner(text, dialect).run();
}

}  // namespace mlwrap::slicer
