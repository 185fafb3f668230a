#pragma once

#include <utility>

#include "slicer/names.h"

namespace mlwrap::slicer {

enum class Kind : uint8_t {
  end,
  end_of_line,
  identifier,
  number,
  // A string or a character constant.
  literal,
  punctuator,
  // In a macro's body.
  parameter,
};

struct Token {
  static constexpr uint8_t kAfterSpace = 1;
  // The space stays even where the token starts an expansion or an argument.
  static constexpr uint8_t kFirmSpace = 2;
  // It named a macro inside that macro's own expansion, and so is never expanded.
  static constexpr uint8_t kPainted = 4;
  static constexpr uint8_t kFromCounter = 8;
  // In a macro's body: after `#`, and before `##`.
  static constexpr uint8_t kStringify = 16;
  static constexpr uint8_t kPasteNext = 32;

  Name name = 0;
  uint32_t line = 0;
  Kind kind = Kind::end;
  uint8_t flags = 0;
  uint16_t parameter = 0;

  [[nodiscard]] bool has(uint8_t flag) const { return (flags & flag) != 0; }
};

// Reads whole lines of a text that has been outlined, or that holds no comment. It throws
// Unsupported at what is no token of plain C.
class Lexer {
 public:
  // The text must outlive the names.
  Lexer(Names& names, std::string_view text, uint32_t line)
      : names_(&names), at_(text.begin()), end_(text.end()), line_start_(at_), line_(line) {}

  Token next();

  [[nodiscard]] const char* position() const { return at_; }
  [[nodiscard]] uint32_t line() const { return line_; }
  // Of the last token.
  [[nodiscard]] size_t column() const { return column_; }
  // Of the comments since the last call that could mark a `case` as reached on purpose.
  Hash take_remarks() { return std::exchange(remarks_, 0); }

  // The token that the whole text spells, as after `##`.
  static Token single(Names& names, std::string text);

 private:
  void skip_comment();
  Token spliced_token();
  void pass(const char* end);

  Names* names_;
  const char* at_;
  const char* end_;
  const char* line_start_;
  uint32_t line_;
  size_t column_ = 0;
  Hash remarks_ = 0;
  uint8_t flags_ = 0;
};

}  // namespace mlwrap::slicer
