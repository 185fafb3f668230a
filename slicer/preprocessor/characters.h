// C's text below the level of tokens. All of these count on a line break at the end of the text.
#pragma once

#include <array>
#include <cstring>
#include <string_view>

namespace mlwrap::slicer {

inline constexpr auto kWordCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 128; ++c) {
    table[c] = c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  }
  return table;
}();

constexpr bool in_word(char c) { return kWordCharacters[static_cast<unsigned char>(c)]; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

inline const char* word_end(const char* at) {
  while (in_word(*at)) ++at;
  return at;
}

// The length of a backslash and line break, or zero.
inline size_t splice_at(const char* at) {
  if (at[0] != '\\') return 0;
  if (at[1] == '\n') return 2;
  return at[1] == '\r' ? 3 : 0;
}

inline const char* after_splices(const char* at) {
  while (splice_at(at) != 0) at += splice_at(at);
  return at;
}

inline bool comment_at(const char* at) { return at[0] == '/' && (at[1] == '*' || at[1] == '/'); }

// A `//` comment ends before its line break. Null if the comment does not end.
inline const char* comment_end(const char* start, const char* limit) {
  if (start[1] == '/') {
    const char* at = start;
    while (at < limit && *at != '\n') at += std::max<size_t>(1, splice_at(at));
    return at < limit ? at : nullptr;
  }
  for (const char* at = start + 3; at < limit; ++at) {
    at = static_cast<const char*>(std::memchr(at, '/', limit - at));
    if (at == nullptr) break;
    if (at[-1] == '*') return at + 1;
  }
  return nullptr;
}

// After the closing quote, or at the line break if there is none.
inline const char* quote_end(const char* start) {
  const char* at = start + 1;
  while (*at != *start && *at != '\n') at += *at == '\\' ? std::max<size_t>(2, splice_at(at)) : 1;
  return *at == '\n' ? at : at + 1;
}

}  // namespace mlwrap::slicer
