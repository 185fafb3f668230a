#include "base/text.h"

#include <fnmatch.h>

#include <unistd.h>
#include <array>
#include <ctime>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ranges>

#include "base/files.h"

namespace mlwrap {
namespace {

constexpr std::string_view kSpace = " \t\r\n\v\f";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string mapped(std::string_view text, int (*change)(int)) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(change(static_cast<unsigned char>(c)));
  return result;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string lower_case(std::string_view text) { return mapped(text, ::tolower); }
std::string upper_case(std::string_view text) { return mapped(text, ::toupper); }

bool contains(std::string_view text, std::string_view part) {
  return part.empty() || memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trimmed(text)).empty()) {
    words.push_back(text.substr(0, text.find_first_of(kSpace)));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::vector<std::string> places_on(std::string_view folders, std::string_view name) {
  std::vector<std::string> places;
  for (const std::string_view folder : split(folders, ':')) {
    places.push_back(std::string(folder.empty() ? "." : folder).append("/").append(name));
  }
  return places;
}

std::vector<Line> content_lines(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Line> lines;
  size_t number = 0;
  for (const auto piece : std::views::split(text, contains(text, "\n") ? '\n' : '\r')) {
    ++number;
    // A `#` inside a word, as in C++'s "{lambda()#1}", starts no comment.
    std::string_view line = trimmed(std::string_view(piece));
    line = trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!line.empty() && line.front() != '#') lines.push_back({number, line});
  }
  return lines;
}

std::string quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  const auto mask = [](int c) -> int { return std::iscntrl(c) != 0 ? '?' : c; };
  return "'" + mapped(text.substr(0, kLongest), mask) + (text.size() > kLongest ? "...'" : "'");
}

std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "1" || word == "true" || word == "yes" || word == "on") return true;
  if (word == "0" || word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<uint64_t> parse_size(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  std::string unit = lower_case(trimmed(text.substr(digits.size())));
  if (unit.empty()) unit = "gi";
  if (unit.ends_with('b')) unit.pop_back();
  const bool binary = unit.size() == 2 && unit[1] == 'i';
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0], 1);
  const auto number = parse_number<double>(digits);
  if (!number || power == std::string_view::npos || unit.size() > (binary ? 2 : 1))
    return std::nullopt;
  const double bytes = *number * std::pow(binary ? 1024 : 1000, power);
  return bytes < 1e18 ? std::optional(static_cast<uint64_t>(std::ceil(bytes))) : std::nullopt;
}

std::string local_time(uint64_t unix_us) {
  const auto seconds = static_cast<time_t>(unix_us / 1'000'000);
  tm parts{};
  std::array<char, 32> text{};
  return {text.data(), strftime(text.data(), text.size(), "%F %T", localtime_r(&seconds, &parts))};
}

bool matches_pattern(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string environment_value(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

void complain(std::string_view message) {
  write_all(STDERR_FILENO, "mlwrap: " + std::string(message) + "\n");
}

}  // namespace mlwrap
