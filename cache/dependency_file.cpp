#include "cache/dependency_file.h"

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

}  // namespace

std::string move_dependencies(std::string_view text, const Roots& from, const Roots& to,
                              const std::string& target) {
  next_name(text);
  std::string rule = target + ":";
  std::string phony_rules;
  size_t column = rule.size();
  bool first = true;
  for (std::string name; !(name = to.concrete(from.abstract(next_name(text)))).empty();
       first = false) {
    if (column + name.size() > kColumns) {
      rule += " \\\n";
      column = 0;
    }
    rule.append(" ").append(name);
    column += 1 + name.size();
    if (!first) phony_rules.append(name).append(":\n");
  }
  return rule + "\n" + (text.size() > 1 ? phony_rules : "");
}

}  // namespace mlwrap::cache
