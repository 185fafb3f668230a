#include "integrations/gcc/command_line.h"

#include <algorithm>
#include <span>

#include "base/files.h"
#include "base/text.h"
#include "integrations/gcc/response_files.h"

namespace mlwrap::gcc {
namespace {

bool matches(const OptionRow& row, std::string_view word) {
  if (!word.starts_with(row.name)) return false;
  if (word.size() == row.name.size()) return true;
  return row.form == Form::prefix || row.form == Form::either ||
         (row.form == Form::assigned && word[row.name.size()] == '=');
}

OptionRow row_for(std::string_view word, const Syntax& syntax) {
  std::string folded;
  if (!syntax.caseless_prefix.empty() && word.starts_with(syntax.caseless_prefix))
    word = folded = lower_case(word);
  OptionRow best{"", Form::prefix};
  for (const OptionRow& row : syntax.options) {
    if (row.name.size() > best.name.size() && matches(row, word)) best = row;
  }
  return best;
}

Language language_of(const std::string& source, const std::string& declared) {
  const std::string suffix = " " + std::string(suffix_of(source)) + " ";
  for (const LanguageRow& row : kLanguages) {
    if (declared == "none" ? contains(row.suffixes, suffix) : row.name == declared) {
      return row.language;
    }
  }
  return Language::other;
}

// From C++20 on, CMake gives every unit a mapper, which for most names no module.
bool names_no_module(const std::string& mapper) {
  const auto text = is_special(mapper) ? failure("") : read_file(mapper);
  return text && std::ranges::all_of(content_lines(*text), [](const Line& line) {
           return line.text.starts_with("$root ");
         });
}

class Parser {
 public:
  explicit Parser(const Syntax& syntax) : syntax_(syntax) { compile_.family = syntax.family; }
  std::expected<Compile, Counter> parse(std::span<const std::string> words) {
    while (!words.empty() && !bypass_) words = words.subspan(take(words));
    if (bypass_) return std::unexpected(*bypass_);
    if (modules_ && !has_idle_mapper_) return std::unexpected(Counter::unsupported_option);
    if (default_suffix_.empty()) return std::unexpected(Counter::link);
    if (sources_ != 1) return std::unexpected(Counter::not_one_source);
    if (compile_.output.empty())
      compile_.output = with_suffix(name_of(compile_.source), default_suffix_);
    compile_.to_assembly = default_suffix_ == ".s";
    if (is_special(compile_.source) || is_special(compile_.output) ||
        same_file(compile_.source, compile_.output)) {
      return std::unexpected(Counter::special_file);
    }
    if (compile_.language == Language::other) return std::unexpected(Counter::other_language);
    if (compile_.link_time_optimised || compile_.language == Language::assembly)
      compile_.suits_plugin = false;
    return std::move(compile_);
  }

  std::optional<Compile> parse_link(std::span<const std::string> words) {
    while (!words.empty() && !bypass_) words = words.subspan(take(words));
    const auto is_partial = [](const Argument& one) {
      return one.name == "-r" || one.name.starts_with("-flinker-output=");
    };
    if (compile_.output.empty()) compile_.output = "a.out";
    // A link may be repeated, so it must not use up its input.
    const auto is_used_up = [](const Argument& one) {
      return one.name.empty() && is_special(one.value);
    };
    if (bypass_ || !default_suffix_.empty() || !compile_.link_time_optimised ||
        !compile_.suits_plugin || is_special(compile_.output) ||
        std::ranges::any_of(compile_.arguments, is_partial) ||
        std::ranges::any_of(compile_.arguments, is_used_up)) {
      return std::nullopt;
    }
    compile_.language = Language::c;
    return std::move(compile_);
  }

 private:
  // Returns how many words it used.
  size_t take(std::span<const std::string> words) {
    const std::string& word = words[0];
    if (!word.starts_with('-') || word == "-") {
      ++sources_;
      compile_.source = word;
      compile_.arguments.push_back({Effect::none, "", word, {word}});
      compile_.language = language_of(word, declared_language_);
      return 1;
    }
    const OptionRow row = row_for(word, syntax_);
    const bool separate = word == row.name && row.form != Form::alone && row.form != Form::prefix;
    if (separate && words.size() < 2) {
      bypass_ = Counter::unsupported_option;
      return 1;
    }
    const size_t used = separate ? 2 : 1;
    const size_t value_start = row.name.size() + (row.form == Form::assigned ? 1 : 0);
    Argument option{row.effect, word, ""};
    if (separate) option.value = words[1];
    if (!separate && !row.name.empty())
      option = {row.effect, word.substr(0, value_start), word.substr(value_start)};
    apply(row.effect, option.value, words.first(used));
    option.words.assign_range(words.first(used));
    compile_.arguments.push_back(std::move(option));
    return used;
  }

  void apply(Effect effect, const std::string& value, std::span<const std::string> words) {
    switch (effect) {
      case Effect::compile:
        if (default_suffix_.empty()) default_suffix_ = ".o";
        break;
      case Effect::compile_to_assembly:
        default_suffix_ = ".s";
        break;
      case Effect::preprocess:
        bypass_ = Counter::preprocess;
        break;
      case Effect::query:
        bypass_ = Counter::query;
        break;
      case Effect::unsupported:
        bypass_ = Counter::unsupported_option;
        break;
      case Effect::output:
        if (value.empty() || !compile_.output.empty()) bypass_ = Counter::unsupported_option;
        compile_.output = value;
        break;
      case Effect::language:
        declared_language_ = value;
        break;
      case Effect::toolchain:
        compile_.toolchain.insert(compile_.toolchain.end(), words.begin(), words.end());
        break;
      case Effect::modules:
        modules_ = true;
        break;
      case Effect::module_mapper:
        has_idle_mapper_ = names_no_module(value);
        if (!has_idle_mapper_) bypass_ = Counter::unsupported_option;
        break;
      case Effect::no_plugin:
        compile_.suits_plugin = false;
        break;
      case Effect::debug_on:
      case Effect::debug_off:
        compile_.debug_information = effect == Effect::debug_on;
        break;
      case Effect::lto_on:
      case Effect::lto_off:
        compile_.link_time_optimised = effect == Effect::lto_on;
        break;
      default:
        break;
    }
  }

  const Syntax& syntax_;
  Compile compile_;
  bool modules_ = false;
  bool has_idle_mapper_ = false;
  std::optional<Counter> bypass_;
  size_t sources_ = 0;
  std::string declared_language_ = "none";
  // Empty while the call would link.
  std::string_view default_suffix_;
};

}  // namespace

bool is_special(const std::string& path) {
  const auto stamp = stamp_of(path);
  return path == "-" || (path.starts_with("/dev/") && !path.starts_with("/dev/shm/")) ||
         path.starts_with("/proc/self/fd/") || (stamp && !stamp->regular());
}

std::expected<Compile, Counter> parse_command_line(const Arguments& arguments,
                                                   const Syntax& syntax) {
  if (std::ranges::any_of(kUnsupportedVariables, getenv))
    return std::unexpected(Counter::unsupported_option);
  const auto expanded = expand_response_files(arguments, syntax.file_option);
  if (!expanded) return std::unexpected(Counter::unsupported_option);
  return Parser(syntax).parse(*expanded);
}

std::optional<Compile> parse_optimising_link(const Arguments& arguments) {
  const Syntax syntax;
  const auto expanded = expand_response_files(arguments, "");
  const auto asks_for_it = [](const std::string& word) { return word.starts_with("-flto"); };
  if (!expanded || std::ranges::none_of(*expanded, asks_for_it)) return std::nullopt;
  return Parser(syntax).parse_link(*expanded);
}

}  // namespace mlwrap::gcc
