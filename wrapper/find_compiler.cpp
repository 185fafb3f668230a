#include "wrapper/find_compiler.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/text.h"
#include "integrations/xl/options.h"

namespace mlwrap {
namespace {

// Lists the scripts on the way to this call. A script named gcc that runs `mlwrap gcc` must not
// be found again.
constexpr const char* kScriptsVariable = "MLWRAP_CALLING_SCRIPTS";

constexpr size_t kLongestForwarder = 1024;

// The name of the file at the end of a chain of links.
std::string final_name(std::string path) {
  for (int hops = 0; hops < 40; ++hops) {
    const std::string target = link_target(path);
    if (target.empty()) break;
    path = absolute_path(target, parent_of(path));
  }
  return std::string(name_of(path));
}

// Nothing for a binary. Shells also run text that lacks a "#!" line.
std::optional<std::string> start_of_script(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text(kLongestForwarder, '\0');
  const ssize_t size = file ? read(file.get(), text.data(), text.size()) : 0;
  if (size <= 0 || text[0] == '\x7f') return std::nullopt;
  text.resize(size);
  return text;
}

// Toolchains are often put on PATH by a script that does nothing but `exec /path/gcc OPTIONS "$@"`.
// Gives those words if no shell could make anything else of them, and otherwise none.
Arguments forwarded_words(std::string_view script) {
  constexpr std::string_view kStart = "exec /";
  constexpr std::string_view kEnd = R"( "$@")";
  if (script.size() == kLongestForwarder || !script.starts_with("#!/bin/sh\n")) return {};
  std::vector<std::string_view> lines = split(script, '\n');
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line[0] == '#'; });
  if (lines.size() != 1 || !lines[0].starts_with(kStart) || !lines[0].ends_with(kEnd)) return {};
  std::string_view line = lines[0].substr(kStart.size() - 1);
  line.remove_suffix(kEnd.size());
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view(" +,-./:=_").contains(static_cast<char>(c));
  };
  if (!std::ranges::all_of(line, plain)) return {};
  const auto words = std::ranges::to<Arguments>(words_of(line));
  const std::string name = final_name(words[0]);
  const bool is_gcc = (name.contains("gcc") || name.contains("g++") || name.contains("c++")) &&
                      access(words[0].c_str(), X_OK) == 0 && !start_of_script(words[0]);
  return is_gcc ? words : Arguments();
}

std::string identity_of(const Stamp& stamp) {
  return "[" + std::to_string(stamp.device) + ":" + std::to_string(stamp.inode) + "]";
}

Arguments candidates_for(const std::string& name) {
  const char* path = getenv("PATH");
  Arguments candidates = places_on(path != nullptr ? path : "/bin:/usr/bin", name_of(name));
  if (contains(name, "/")) candidates.insert(candidates.begin(), name);
  return candidates;
}

}  // namespace

Family CompilerCall::family() const {
  const std::string_view name = name_of(command.program);
  const auto named = family_named(name);
  // Such as cc, or XL's c99.
  const bool tells_nothing = !named || (named == Family::gcc && !name.contains('g'));
  return tells_nothing ? family_named(final_name(command.program)).value_or(Family::gcc) : *named;
}

std::expected<gcc::Compile, Counter> CompilerCall::parse() const {
  if (nested) return std::unexpected(Counter::nested_call);
  if (remote) return std::unexpected(Counter::other_compiler);
  const Family kind = family();
  auto compile = gcc::parse_command_line(
      command.options(), kind == Family::xl ? xl::kSyntax : gcc::Syntax{.family = kind});
  // g++ takes a file that ends in .c for C++.
  const auto names_a_language = [](const gcc::Argument& one) {
    return one.effect == gcc::Effect::language && one.value != "none";
  };
  if (compile && compile->language == gcc::Language::c && kind != Family::xl &&
      std::ranges::none_of(compile->arguments, names_a_language) &&
      final_name(command.program).contains("++"))
    compile->language = gcc::Language::cxx;
  return compile;
}

Result<CompilerCall> find_compiler(Arguments words) {
  while (words.size() > 1 && is_among(kCaches, name_of(words[0])) && !words[1].starts_with('-')) {
    words.erase(words.begin());
  }
  const std::string name = words[0];
  const std::string scripts = environment_value(kScriptsVariable);
  const std::string self = identity_of(stamp_of("/proc/self/exe").value_or(Stamp{}));
  bool passed_over = false;
  for (const std::string& candidate : candidates_for(name)) {
    const auto stamp = stamp_of(candidate);
    if (!stamp || !stamp->regular() || access(candidate.c_str(), X_OK) != 0) {
      if (candidate == name)
        return CompilerCall{Command::of(std::move(words))};  // Let exec say why.
      continue;
    }
    const std::string identity = identity_of(*stamp);
    const std::string real_name = final_name(candidate);
    const bool disguised_cache = is_among(kCaches, real_name) && real_name != name_of(name);
    if (identity == self || disguised_cache || contains(scripts, identity)) {
      passed_over = true;
      continue;
    }
    const auto script = start_of_script(candidate);
    Arguments forwarded = script ? forwarded_words(*script) : Arguments();
    if (!forwarded.empty() && !same_file(forwarded[0], "/proc/self/exe")) {
      forwarded.insert(forwarded.end(), words.begin() + 1, words.end());
      return CompilerCall{.command = {forwarded[0], forwarded}, .nested = !scripts.empty()};
    }
    // GCC looks its own name up on PATH to find its parts, and must not find the link.
    if (passed_over) words[0] = candidate;
    CompilerCall call{.command = {candidate, std::move(words)},
                      .nested = !scripts.empty(),
                      .remote = is_among(kRemoteLaunchers, real_name)};
    if (script) {
      call.command.environment = {std::string(kScriptsVariable) + "=" + scripts + identity};
    }
    return call;
  }
  return failure(mlwrap::quoted(name) + " is neither a compiler on PATH nor a command of mlwrap");
}

}  // namespace mlwrap
