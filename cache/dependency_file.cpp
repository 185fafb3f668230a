#include "cache/dependency_file.h"

#include "base/text.h"

namespace mlwrap::cache {
namespace {

// GCC starts a new line before a name that would end beyond this column.
constexpr size_t kColumns = 72;

// Takes the next name off the line, with its escapes. Gives nothing at the end of the line.
std::string next_name(std::string_view& text) {
  while (text.starts_with(' ') || text.starts_with("\\\n"))
    text.remove_prefix(text[0] == ' ' ? 1 : 2);
  size_t end = 0;
  while (end < text.size() && text[end] != ' ' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  std::string name(text.substr(0, end));
  text.remove_prefix(name.size());
  return name;
}

std::string_view without_dot(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(path.find_first_not_of('/', 1));
  return path;
}

}  // namespace

Rule Rule::parse(std::string_view text) {
  Rule rule{.target = next_name(text)};
  if (!rule.target.empty()) rule.target.pop_back();
  for (std::string name; !(name = next_name(text)).empty();) rule.names.push_back(std::move(name));
  rule.phony_targets = text.size() > 1;
  return rule;
}

std::string Rule::text() const {
  std::string rule = target + ":";
  size_t column = rule.size();
  for (const std::string& name : names) {
    if (column + name.size() > kColumns) {
      rule += " \\\n";
      column = 0;
    }
    rule.append(" ").append(name);
    column += 1 + name.size();
  }
  rule += '\n';
  for (size_t i = 1; i < names.size() && phony_targets; ++i) rule.append(names[i]).append(":\n");
  return rule;
}

std::optional<std::string> dependencies_on(const std::vector<std::string>& paths,
                                           const std::string& target, bool phony_targets) {
  std::vector<std::string> names;
  for (const std::string_view path : paths) {
    if (path.find_first_of("\\:\t\n") != std::string_view::npos) return std::nullopt;
    std::string& name = names.emplace_back();
    for (const char c : without_dot(path)) {
      if (c == ' ' || c == '#' || c == '$') name += c == '$' ? '$' : '\\';
      name += c;
    }
  }
  return Rule{target, names, phony_targets}.text();
}

std::string without_dependency(const std::string& text, const std::string& path) {
  if (Rule rule = Rule::parse(text); rule.text() == text) {
    std::erase(rule.names, path);
    return rule.text();
  }
  std::string kept;
  for (const std::string_view whole : split(text, '\n')) {
    std::string line(whole);
    if (const size_t at = line.find(path); at != std::string::npos) {
      line.erase(at, path.size());
      const std::string_view left = trimmed(line);
      if (left.ends_with(':') || left == "\\") continue;
    }
    kept += line + '\n';
  }
  if (!kept.empty()) kept.pop_back();
  return kept;
}

std::string move_dependencies(std::string_view text, const Roots& from, const Roots& to,
                              const std::string& target) {
  Rule rule = Rule::parse(text);
  rule.target = target;
  for (std::string& name : rule.names) name = to.concrete(from.abstract(name));
  return rule.text();
}

}  // namespace mlwrap::cache
