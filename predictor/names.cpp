#include "predictor/names.h"

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "base/text.h"

namespace mlwrap {
namespace {

// "ns::max<int>" for "int ns::max<int>(int, int) const".
std::string without_signature(std::string name) {
  for (size_t tag = 0; (tag = name.find("[abi:")) != std::string::npos;) {
    name.erase(tag, name.find(']', tag) + 1 - tag);
  }
  size_t end = name.rfind(')');
  if (end == std::string::npos) return name;
  for (int depth = 1; depth > 0 && end > 0;) {
    --end;
    depth += static_cast<int>(name[end] == ')') - static_cast<int>(name[end] == '(');
  }
  name.resize(end);
  // Only templates have their result type in front.
  if (!name.ends_with('>') || contains(name, "operator")) return name;
  size_t start = name.size();
  for (int depth = 0; start > 0 && (depth > 0 || name[start - 1] != ' '); --start) {
    const char c = name[start - 1];
    depth += static_cast<int>(c == '>' || c == ')') - static_cast<int>(c == '<' || c == '(');
  }
  return name.substr(start);
}

// Most exact first.
std::vector<std::string> names_of(const std::string& symbol) {
  std::vector<std::string> names{symbol, std::string(without_clone_suffix(symbol))};
  if (symbol.starts_with("_Z")) {
    names.push_back(readable_name(symbol));
    const std::string brief = without_signature(names.back());
    names.push_back(brief);
    if (brief.ends_with('>')) names.push_back(brief.substr(0, brief.find('<')));
  }
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

bool in_file(const std::string& file, const std::string& source) {
  return file.empty() || source.empty() || matches_pattern(file, source) ||
         matches_pattern("*/" + file, source);
}

}  // namespace

std::string_view without_clone_suffix(std::string_view symbol) {
  return symbol.substr(0, symbol.find('.', 1));
}

std::string measured_name(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('@')));
  if (name.ends_with(".cold")) name.erase(name.rfind('.'));
  for (const char* alias : {"C1E", "C1I", "D1E"}) {
    const size_t at = name.starts_with("_Z") ? name.find(alias) : std::string::npos;
    if (at != std::string::npos) name[at + 1] = '2';
  }
  return name;
}

std::string readable_name(std::string_view symbol) {
  const std::string base(without_clone_suffix(symbol));
  return base.starts_with("_Z") ? boost::core::demangle(base.c_str()) : base;
}

std::string display_name(std::string_view symbol) {
  return readable_name(symbol).append(symbol.substr(without_clone_suffix(symbol).size()));
}

void FunctionPatterns::add(std::string_view pattern, size_t value) {
  Entry entry{"", std::string(trimmed(pattern)), value};
  const size_t colon = pattern.find(':');
  if (colon != std::string_view::npos && !pattern.substr(colon).starts_with("::") &&
      !pattern.substr(0, colon).ends_with("[abi")) {
    entry.file = trimmed(pattern.substr(0, colon));
    entry.name = trimmed(pattern.substr(colon + 1));
  }
  // "f(char*)" and "operator[]" are whole names too, so every pattern is also tried as one.
  by_name_[entry.name].push_back(entry);
  if (entry.name.find_first_of("*?[") != std::string::npos) wildcards_.push_back(entry);
}

std::optional<size_t> FunctionPatterns::find(const std::string& source,
                                             const std::string& symbol) const {
  if (by_name_.empty()) return std::nullopt;
  const auto best_of = [&](const std::vector<Entry>& entries, const auto& accept) {
    std::optional<size_t> best;
    for (const Entry& entry : entries) {
      if ((best && entry.file.empty()) || !accept(entry) || !in_file(entry.file, source)) continue;
      best = entry.value;
      if (!entry.file.empty()) break;
    }
    return best;
  };
  const std::vector<std::string> names = names_of(symbol);
  for (const std::string& name : names) {
    const auto entries = by_name_.find(name);
    if (entries == by_name_.end()) continue;
    if (const auto found = best_of(entries->second, [](const Entry&) { return true; }))
      return found;
  }
  return best_of(wildcards_, [&](const Entry& entry) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return matches_pattern(entry.name, name); });
  });
}

}  // namespace mlwrap
