#include "cache/causes.h"

#include <algorithm>
#include <unordered_set>

#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"

namespace mlwrap::cache {
namespace {

constexpr size_t kMostWordsShown = 8;

bool is_program_or_library(const std::string& path) {
  const Stamp stamp = stamp_of(path).value_or(Stamp{});
  return contains(name_of(path), ".so") ||
         (stamp.regular() && (stamp.mode & S_IXUSR) != 0 && !contains(name_of(path), "."));
}

// Those of `words` that `others` lacks, each after a space.
std::string only_in(const Arguments& words, const Arguments& others, const Roots& roots) {
  const std::unordered_set<std::string_view> known(others.begin(), others.end());
  std::string text;
  size_t shown = 0;
  for (const std::string& word : words) {
    if (known.contains(word) || shown++ >= kMostWordsShown) continue;
    text.append(" ").append(roots.concrete(word));
  }
  std::ranges::replace(text, '\t', ' ');
  return text + (shown > kMostWordsShown ? " ..." : "");
}

// Roots are numbered alike in both checkouts, so these options give both the same paths.
std::string prefix_maps(const Call& call, bool with_folder) {
  const std::string& folder = call[Circumstance::folder];
  std::string options;
  if (with_folder && !call.roots.number_of(folder)) options = " -ffile-prefix-map=" + folder + "=.";
  for (size_t i = 0; i < call.roots.folders.size(); ++i) {
    options +=
        " -ffile-prefix-map=" + call.roots.folders[i] + "=/src" + (i > 0 ? std::to_string(i) : "");
  }
  return "; it would hit with" + options + " here, and the like in the other checkout";
}

}  // namespace

Cause blame(const Input& input, const std::string& state_now, const Call& call) {
  const std::string name = call.roots.concrete(input.name);
  std::string change = " changed";
  if (input.state.empty()) change = " is new";
  if (state_now.empty()) change = " is gone";
  switch (input.kind) {
    case InputKind::variable:
      return {Counter::variable_changed, "the variable " + name + change};
    case InputKind::program:
      return {Counter::compiler_changed, "the program " + name + " on PATH" + change};
    case InputKind::library_search:
      return {Counter::compiler_changed, "the system's search for " + name + " changed"};
    case InputKind::shortcut:
      return {Counter::input_changed, "the real path of " + name + " changed"};
    case InputKind::equal_times: {
      const Arguments copies = wire::decode<Arguments>(input.name).value_or(Arguments{""});
      return {Counter::input_changed,
              "the time of " + call.roots.concrete(copies.at(0)) + " or of its copy changed"};
    }
    case InputKind::same_folders:
      return {Counter::input_changed, "a link between folders that it searches changed"};
    default:
      return {is_program_or_library(absolute_path(name, call.working_folder))
                  ? Counter::compiler_changed
                  : Counter::input_changed,
              name + change};
  }
}

Cause blame(const Binding& binding, const Call& call) {
  std::string was = binding.value.substr(0, binding.value.find_last_not_of('\0') + 1);
  std::ranges::replace(was, '\0', ' ');
  switch (binding.dependence.circumstance) {
    case Circumstance::debug_paths:
      return {Counter::other_place, "its debug information names " + was + prefix_maps(call, true)};
    case Circumstance::macro_paths:
      return {Counter::other_place, "__FILE__ may name " + was + prefix_maps(call, false)};
    case Circumstance::terminal:
      return {Counter::other_place, "its messages were for another kind of terminal"};
    case Circumstance::dependency_file:
      return {Counter::other_place, "it was for another dependency file or target"};
    default:
      return {Counter::other_place, "it depends on the path " + was};
  }
}

Cause blame_key(const Conditions& earlier, const Call& call, const std::string& setup) {
  if (earlier.compiler != call.compiler) {
    return {Counter::compiler_changed, earlier.compiler + " became " + call.compiler};
  }
  if (earlier.setup != setup)
    return {Counter::options_changed, "(" + earlier.setup + ") became (" + setup + ")"};
  if (earlier.words == call.words) return {Counter::source_changed, call.source + " changed"};
  const std::string added = only_in(call.words, earlier.words, call.roots);
  const std::string removed = only_in(earlier.words, call.words, call.roots);
  std::string detail = added.empty() ? "" : "added" + added;
  if (!removed.empty()) detail += (added.empty() ? "removed" : "; removed") + removed;
  return {Counter::options_changed, detail.empty() ? "their order or number" : detail};
}

}  // namespace mlwrap::cache
