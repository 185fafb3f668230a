#include "slicer/preprocessor/lexer.h"

#include <utility>

#include "base/text.h"
#include "slicer/preprocessor/characters.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

constexpr std::array<std::string_view, 4> kLiteralPrefixes{"L", "u", "U", "u8"};

struct Shape {
  Kind kind;
  const char* end;
};

const char* number_end(const char* at) {
  const auto is_sign = [](const char* c) {
    return (*c == '+' || *c == '-') && ((c[-1] | 32) == 'e' || (c[-1] | 32) == 'p');
  };
  while (in_word(*at) || *at == '.' || is_sign(at)) ++at;
  return at;
}

// Zero if it is none. Digraphs are none, and `::` is two.
size_t punctuator_size(const char* at) {
  const char next = at[1];
  switch (*at) {
    case '(':
    case ')':
    case ',':
    case ';':
    case '{':
    case '}':
    case '[':
    case ']':
    case '?':
    case '~':
      return 1;
    case '.':
      return next == '.' && at[2] == '.' ? 3 : 1;
    case '#':
      return next == '#' ? 2 : 1;
    case ':':
      return next == '>' ? 0 : 1;
    case '-':
      return next == '>' || next == '-' || next == '=' ? 2 : 1;
    case '+':
    case '&':
    case '|':
      return next == *at || next == '=' ? 2 : 1;
    case '%':
      if (next == ':' || next == '>') return 0;
      [[fallthrough]];
    case '*':
    case '/':
    case '^':
    case '=':
    case '!':
      return next == '=' ? 2 : 1;
    case '<':
      if (next == ':' || next == '%') return 0;
      [[fallthrough]];
    case '>':
      if (next == *at) return at[2] == '=' ? 3 : 2;
      return next == '=' ? 2 : 1;
    // These are tokens too, which a macro may turn into a string.
    case '@':
    case '`':
      return 1;
    case '\\':
      return (next | 32) == 'u' ? 0 : 1;
    default:
      return 0;
  }
}

// Of the kind `end` if it is no token.
Shape shape_at(const char* start) {
  if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
    return {Kind::number, number_end(start)};
  }
  const char* at = word_end(start);
  const bool quote = *at == '"' || *at == '\'';
  if (quote && (at == start || is_among(kLiteralPrefixes, {start, at}))) {
    const char* end = quote_end(at);
    return {end > at + 1 && end[-1] == *at ? Kind::literal : Kind::end, end};
  }
  if (at != start) return {Kind::identifier, at};
  const size_t size = punctuator_size(start);
  return {size == 0 ? Kind::end : Kind::punctuator, start + size};
}

// Whether the token may go on after a backslash and a line break, or has one inside.
bool may_be_spliced(const char* start, const Shape& shape) {
  if (shape.kind == Kind::literal) return std::memchr(start, '\n', shape.end - start) != nullptr;
  const char* end = shape.end + (*start == '.' && *shape.end == '.' ? 1 : 0);
  return splice_at(end) != 0 && !is_blank(*after_splices(end));
}

}  // namespace

Token Lexer::next() {
  uint8_t flags = std::exchange(flags_, 0);
  while (at_ < end_) {
    if (is_blank(*at_)) {
      ++at_;
      flags = Token::kAfterSpace;
      continue;
    }
    if (comment_at(at_)) {
      skip_comment();
      flags = Token::kAfterSpace;
      continue;
    }
    if (*at_ == '\n' || splice_at(at_) != 0) {
      const bool joined = *at_ != '\n';
      line_start_ = at_ += std::max<size_t>(1, splice_at(at_));
      ++line_;
      if (joined) continue;
      flags_ = Token::kAfterSpace;
      return {.kind = Kind::end_of_line};
    }
    column_ = at_ - line_start_;
    const Shape shape = shape_at(at_);
    if (shape.kind == Kind::end) throw Unsupported{"a character that is no part of plain C"};
    Token token{.name = static_cast<Name>(*at_), .line = line_, .kind = shape.kind};
    if (may_be_spliced(at_, shape)) {
      token = spliced_token();
    } else {
      if (shape.end != at_ + 1) token.name = names_->intern({at_, shape.end});
      at_ = shape.end;
    }
    token.flags = flags;
    return token;
  }
  return {};
}

void Lexer::pass(const char* end) {
  while (const void* found = std::memchr(at_, '\n', end - at_)) {
    line_start_ = at_ = static_cast<const char*>(found) + 1;
    ++line_;
  }
  at_ = end;
}

// Every comment that -Wimplicit-fallthrough accepts has "fall" in it.
void Lexer::skip_comment() {
  const std::string_view comment(at_, comment_end(at_, end_));
  for (size_t i = 0; i + 4 <= comment.size(); ++i) {
    uint32_t letters = 0;
    std::memcpy(&letters, &comment[i], sizeof letters);
    if ((letters | 0x20202020) == std::bit_cast<uint32_t>(std::array{'f', 'a', 'l', 'l'})) {
      remarks_ = mix(remarks_, hash_of(comment));
      break;
    }
  }
  pass(comment.end());
}

// Lexes a copy without the splices, which grows until the token ends well inside it.
Token Lexer::spliced_token() {
  constexpr size_t kLookAhead = 4;
  std::string joined;
  std::vector<const char*> ends;
  for (size_t wanted = 64;; wanted *= 2) {
    const char* at = ends.empty() ? at_ : ends.back();
    for (at = after_splices(at); joined.size() < wanted && *at != '\n'; at = after_splices(at)) {
      joined += *at++;
      ends.push_back(at);
    }
    const std::string text = joined + " \n";
    const Shape shape = shape_at(text.data());
    const size_t size = shape.end - text.data();
    if (*at != '\n' && size + kLookAhead > joined.size()) continue;
    Token token = single(*names_, joined.substr(0, size));
    token.line = line_;
    pass(ends[size - 1]);
    return token;
  }
}

Token Lexer::single(Names& names, std::string text) {
  const size_t size = text.size();
  text += " \n";
  const Shape shape = shape_at(text.data());
  if (shape.kind == Kind::end || shape.end != &text[size]) throw Unsupported{"a malformed token"};
  return {.name = names.intern_copy({text.data(), size}), .kind = shape.kind};
}

}  // namespace mlwrap::slicer
