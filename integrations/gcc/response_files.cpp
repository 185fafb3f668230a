#include "integrations/gcc/response_files.h"

#include <cctype>
#include <utility>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap::gcc {
namespace {

constexpr int kMostExpansions = 1999;
constexpr size_t kMostBytes = size_t{16} << 20;

// A backslash escapes the next character, even inside either kind of quotes.
Arguments words_in(std::string_view text) {
  Arguments words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < text.size() && text[i] != '\0'; ++i) {
    const char c = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\') {
      if (++i < text.size()) words.back() += text[i];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string without_comments(std::string_view text) {
  std::string kept;
  for (const Line& line : content_lines(text)) kept.append(line.text).append("\n");
  return kept;
}

}  // namespace

std::optional<Arguments> expand_response_files(const Arguments& arguments,
                                               std::string_view file_option) {
  Arguments expanded;
  Arguments pending(arguments.rbegin(), arguments.rend());
  int expansions = 0;
  size_t bytes = 0;
  while (!pending.empty()) {
    std::string word = std::move(pending.back());
    pending.pop_back();
    if (!file_option.empty() && lower_case(word).starts_with(file_option))
      word.replace(0, file_option.size(), "@");
    if (!word.starts_with('@')) {
      expanded.push_back(std::move(word));
      continue;
    }
    // Even opening a FIFO would disturb its writer.
    const auto stamp = stamp_of(word.substr(1));
    if (!stamp || !stamp->regular() || ++expansions > kMostExpansions) return std::nullopt;
    const auto text = read_file(word.substr(1), kMostBytes - bytes);
    if (!text) return std::nullopt;
    bytes += text->size();
    const Arguments inner = words_in(file_option.empty() ? *text : without_comments(*text));
    pending.insert(pending.end(), inner.rbegin(), inner.rend());
  }
  return expanded;
}

}  // namespace mlwrap::gcc
