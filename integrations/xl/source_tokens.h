// A preprocessed unit as tokens, with its brackets paired.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "slicer/preprocessor/lexer.h"

namespace mlwrap::xl {

using slicer::Keyword;
using slicer::Kind;

enum class Origin : uint8_t { system_header, header, main_file };

struct Token {
  std::string_view text;
  Kind kind = Kind::end;
  Keyword keyword = Keyword::none;
  Origin origin = Origin::main_file;
  // For an opening bracket, how many tokens later it closes.
  uint32_t reach = 0;

  [[nodiscard]] bool is_name() const {
    return kind == Kind::identifier && keyword == Keyword::none;
  }
  bool operator==(std::string_view other) const { return text == other; }
};

// Stands for a pragma.
inline constexpr std::string_view kPragma = "_Pragma";

struct SourceTokens {
  // Before the first and after the last stands one of the kind `end`.
  std::vector<Token> tokens;
  // The first word of each.
  std::vector<std::string_view> pragmas;

  // `text` is the output of -E for `source`, and must outlive the result.
  static Result<SourceTokens> read(std::string_view text, std::string_view source);
};

// The next token that is not inside this one's brackets.
inline const Token* past(const Token* token) { return token + token->reach + 1; }

}  // namespace mlwrap::xl
