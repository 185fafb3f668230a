#include "integrations/gcc/prefixes.h"

#include <format>
#include <optional>
#include <ranges>

#include "base/text.h"

namespace mlwrap::gcc {
namespace {

constexpr size_t kMostCuts = 256;
constexpr std::string_view kConditionMacro = "__mlwrap_condition_";

// clang-format off
constexpr auto kUnprecompilable = std::to_array<const char*>({
    // All macros or includes show in the result or in the messages.
    "-g3", "-ggdb3", "-W*unused-macros", "-H", "-fanalyzer",
    // Text is read in another way, or something else comes first.
    "-trigraphs", "-fpreprocessed", "-fdirectives-only", "-finput-charset=*", "-fpch-*", "-remap",
    "-I-", "-imacros*", "-MG", "-Xpreprocessor*", "-Wp,*,-[!DU]*", "-Wp,-[!DUM]*", "-fopenmp*",
    "-fopenacc*", "-fdiagnostics-format=*",
});
// clang-format on

// A line with its continuations. A block comment that it leaves open, or a way to end a line that
// people do not use, makes it unreadable.
std::optional<std::string_view> logical_line(std::string_view text) {
  size_t end = 0;
  for (bool continued = true; continued && end < text.size();) {
    const size_t start = end;
    end = std::min(text.find('\n', start), text.size() - 1) + 1;
    std::string_view line = text.substr(start, end - start);
    for (const char last : {'\n', '\r'}) {
      if (line.ends_with(last)) line.remove_suffix(1);
    }
    continued = line.ends_with('\\');
    if (contains(line, "\r") || contains(line, "??") || continued != trimmed(line).ends_with('\\'))
      return std::nullopt;
  }
  return text.substr(0, end);
}

bool leaves_comment_open(std::string_view line) {
  const size_t open = line.rfind("/*");
  return open != std::string_view::npos && line.find("*/", open + 2) == std::string_view::npos;
}

// Gives the offset of what follows, or npos.
size_t skip_space_and_comments(std::string_view text, size_t at) {
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      const auto line = logical_line(rest);
      if (!line) return std::string_view::npos;
      at += line->size();
    } else if (rest.starts_with("/*")) {
      const size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos || contains(rest.substr(0, end), "*\\"))
        return std::string_view::npos;
      at += end + 2;
    } else {
      break;
    }
  }
  return at;
}

}  // namespace

std::vector<Cut> leading_includes(std::string_view source) {
  std::vector<Cut> cuts;
  Cut next;
  // Each with whether it is still in its first branch.
  std::vector<std::pair<size_t, bool>> conditions;
  bool includes = false;
  size_t lines_left_out = 0;
  size_t end = 0;
  size_t at = source.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  while ((at = skip_space_and_comments(source, at)) != std::string_view::npos &&
         source[at] == '#' && cuts.size() < kMostCuts && conditions.size() < kMostCuts) {
    const std::string_view line = logical_line(source.substr(at)).value_or("");
    if (!line.ends_with('\n') || leaves_comment_open(line)) break;
    std::string_view rest = trimmed(line.substr(1));
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t<\"(!/"));
    rest = trimmed(rest.substr(name.size()));
    const bool literal = rest.starts_with('<') || rest.starts_with('"');
    if (is_among(std::array{"if", "ifdef", "ifndef"}, name)) {
      conditions.emplace_back(at, true);
    } else if (name == "endif" && !conditions.empty()) {
      conditions.pop_back();
    } else if ((name == "else" || name == "elif") && !conditions.empty()) {
      conditions.back().second = false;
    } else if (name == "include") {
      if (!std::exchange(includes, true) && literal)
        next.header = rest.substr(1, rest.find_first_of(">\"", 1) - 1);
      next.looks_beside |= !rest.starts_with('<');
    } else if (!is_among(std::array{"define", "undef", "error"}, name)) {
      break;
    }
    // Its macros may stand for __has_include, or for __LINE__.
    const bool expands = name == "if" || name == "elif" || (name == "include" && !literal);
    next.looks_beside |= expands;
    lines_left_out += std::ranges::count(source.substr(end, at - end), '\n');
    if (expands) next.directives.append(std::exchange(lines_left_out, 0), '\n');
    next.directives += line;
    next.places.emplace_back(at, line.size());
    end = at += line.size();
    if (includes && !std::ranges::contains(conditions | std::views::values, false)) {
      next.conditions.assign_range(conditions | std::views::keys);
      cuts.push_back(std::exchange(next, {}));
      includes = false;
    }
  }
  return cuts;
}

std::string as_header(std::span<const Cut> cuts) {
  std::string text;
  for (const Cut& cut : cuts) text += cut.directives;
  for (size_t depth = cuts.empty() ? 0 : cuts.back().conditions.size(); depth-- > 0;)
    text += std::format("#define {}{}\n#endif\n", kConditionMacro, depth);
  return text;
}

std::string without(std::string_view source, std::span<const Cut> cuts) {
  std::string rest;
  size_t end = 0;
  for (const Cut& cut : cuts) {
    for (const auto& [start, size] : cut.places) {
      rest += source.substr(end, start - end);
      rest.erase(rest.find_last_not_of(" \t") + 1);
      const std::vector<size_t>& open = cuts.back().conditions;
      if (const auto condition = std::ranges::find(open, start); condition != open.end())
        rest += std::format("#ifdef {}{}", kConditionMacro, condition - open.begin());
      rest.append(std::ranges::count(source.substr(start, size), '\n'), '\n');
      end = start + size;
    }
  }
  return rest += source.substr(end);
}

Result<PrefixOptions> prefix_options(const Compile& compile) {
  if (compile.link_time_optimised) return failure("it has -flto");
  PrefixOptions options;
  for (const auto& [effect, name, value, words] : compile.arguments) {
    const std::string word = name + value;
    if (effect == Effect::embeds_place || effect == Effect::toolchain ||
        (effect == Effect::preprocessor && contains(value, "-M")) ||
        (effect == Effect::language && value == "c++-cpp-output") ||
        (name.empty() ? value.ends_with(".ii") : matches_any(kUnprecompilable, word))) {
      return failure("it has " + quoted(word));
    }
    if (name.empty() || concerns_outputs(effect) || effect == Effect::language) continue;
    (effect == Effect::include_file ? options.forced_includes : options.common).append_range(words);
    if (!matches_any(kPerUnit, word) && effect != Effect::module_mapper)
      options.family.append_range(words);
  }
  return options;
}

bool has_unkept_pragma(std::string_view text) {
  int packings_pushed = 0;
  for (size_t at = 0; (at = text.find("ragma", at + 1)) != std::string_view::npos;) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (contains(line, "ignored_attributes") || line.starts_with("ragma interface") ||
        line.starts_with("ragma implementation"))
      return true;
    if (contains(line, "pack"))
      packings_pushed +=
          static_cast<int>(contains(line, "push")) - static_cast<int>(contains(line, "pop"));
  }
  return packings_pushed > 0;
}

bool tells_of_includes(std::string_view messages) {
  return contains(messages, kPrefixName) || contains(messages, "#include") ||
         contains(messages, "#pragma") || contains(messages, "included from");
}

}  // namespace mlwrap::gcc
