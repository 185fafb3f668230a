// Reading text as people type and save it.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mlwrap {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
bool contains(std::string_view text, std::string_view part);

bool is_among(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// Where a list such as PATH says to look for the name. An empty part is the working folder.
std::vector<std::string> places_on(std::string_view folders, std::string_view name);

// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);
// Splits at runs of white space.
std::vector<std::string_view> words_of(std::string_view text);

struct Line {
  size_t number;
  std::string_view text;
};

// The lines that say something, trimmed: no byte order mark, `#` comments or blank lines.
std::vector<Line> content_lines(std::string_view text);

// In quotes, cut short and with control characters masked, for use in a message.
std::string quoted(std::string_view text);

// Accepts 1/0, true/false, yes/no and on/off, in any letter case.
std::optional<bool> parse_switch(std::string_view text);

// "500M", "20 GB" or "1.5TiB", in any letter case. As in ccache, a bare number counts in GiB.
std::optional<uint64_t> parse_size(std::string_view text);

// The whole text must be the number.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// As in "2027-01-31 23:59:59", in the local time zone.
std::string local_time(uint64_t unix_us);

// Shell-style matching, in which `*` also matches `/`.
bool matches_pattern(const std::string& pattern, const std::string& text);

bool matches_any(const auto& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const char* one) { return matches_pattern(one, text); });
}

// An unset variable reads as empty.
std::string environment_value(const std::string& name);

// Prints "mlwrap: MESSAGE" on stderr.
void complain(std::string_view message);

}  // namespace mlwrap
