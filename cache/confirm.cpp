#include "cache/confirm.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/digest.h"
#include "base/files.h"
#include "base/wire.h"

namespace mlwrap::cache {
namespace {

class Confirmer {
 public:
  Confirmer(const Call& call, Inspector& inspector) : call_(call), inspector_(inspector) {}

  std::expected<std::vector<Input>, Cause> run(const std::vector<Observation>& observations) {
    inputs_.reserve(observations.size());
    for (const auto& [kind, name, seen] : observations) {
      if (kind == InputKind::contents) files_read_.insert(name);
    }
    for (const Observation& observation : observations) {
      if (const Cause cause = take(observation)) return std::unexpected(cause);
    }
    if (const Input* program = untraced_program()) {
      return std::unexpected(Cause{Counter::untraceable, program->name});
    }
    drop_long_spellings();
    std::vector<Input> inputs = by_home();
    add_shortcuts(inputs);
    add_likenesses(inputs);
    return inputs;
  }

 private:
  Cause take(const Observation& observation) {
    const auto& [kind, name, seen] = observation;
    if (kind == InputKind::presence) {
      if (seen.mode == 0) add_absence(name);
      if (seen.mode != 0 && !files_read_.contains(name)) add(kind, name, presence_of(seen));
    } else if (kind == InputKind::shortcut) {
      shortcut_candidates_.push_back(name);
    } else if (kind == InputKind::contents) {
      if (seen.size > kMaxResultBytes) return {Counter::too_large, name};
      add(kind, name, inspector_.contents(name, seen));
      if (inputs_.back().state.empty()) return {Counter::input_unstable, name};
      if (inputs_.back().state.find(kComparesTimesMark, kDigestBytes) != std::string::npos)
        return {Counter::uses_clock, name + " has #pragma GCC dependency"};
      if (inputs_.back().state.find(kLinkMark, kDigestBytes) != std::string::npos)
        links_.insert(name);
    } else {
      add(kind, name, inspector_.state_of(kind, call_.roots.abstract(name)));
      // The compiler has found it by a search path of its own.
      if (kind == InputKind::library_search && inputs_.back().state.empty()) inputs_.pop_back();
      if (kind == InputKind::listing && inspector_.stamp(name) != seen) {
        return {Counter::input_unstable, name};
      }
    }
    return {};
  }

  void add(InputKind kind, const std::string& path, std::string state) {
    inputs_.push_back({kind, call_.roots.abstract(path), std::move(state)});
  }

  // Most failed searches end in a few folders that do not exist, and one look at each covers them.
  // A root's absence is never put down to what is above it, since that does not move with it.
  void add_absence(std::string_view path) {
    for (size_t slash = 0; (slash = path.rfind('/')) != std::string::npos && slash > 0;) {
      const std::string_view above = path.substr(0, slash);
      if (call_.roots.number_of(above) != call_.roots.number_of(path)) break;
      const auto [known, fresh] = folder_exists_.try_emplace(above);
      if (fresh) known->second = inspector_.stamp(std::string(above)).has_value();
      if (known->second) break;
      path = above;
    }
    if (absences_.insert(path).second) add(InputKind::presence, std::string(path), "");
  }

  // GCC finds a system header under a path such as bin/../include/x.h, and reads it by its real
  // path. As long as the folder's shortcut holds, the two are one entry of one folder.
  void drop_long_spellings() {
    std::unordered_map<std::string, std::string> real_folders;
    std::unordered_set<std::string> redundant;
    for (const std::string_view path : shortcut_candidates_) {
      if (!files_read_.contains(path) || links_.contains(path)) continue;
      const auto [folder, fresh] = real_folders.try_emplace(parent_of(std::string(path)));
      if (fresh) {
        folder->second = call_.roots.concrete(
            inspector_.state_of(InputKind::shortcut, call_.roots.abstract(folder->first)));
      }
      if (folder->second.starts_with('/') &&
          files_read_.contains(folder->second + "/" + std::string(name_of(path)))) {
        redundant.insert(call_.roots.abstract(std::string(path)));
      }
    }
    std::erase_if(inputs_, [&](const Input& input) {
      return input.kind == InputKind::contents && redundant.contains(input.name);
    });
  }

  // A file that is no link has the real path of its folder.
  void add_shortcuts(std::vector<Input>& inputs) {
    std::set<std::string> paths;
    for (const std::string_view path : shortcut_candidates_) {
      const bool plain_file = files_read_.contains(path) && !links_.contains(path);
      paths.insert(plain_file ? parent_of(std::string(path)) : std::string(path));
    }
    for (const std::string& path : paths) {
      const std::string name = call_.roots.abstract(path);
      inputs.push_back({InputKind::shortcut, name, inspector_.state_of(InputKind::shortcut, name)});
    }
  }

  // Each program that was run has recorded itself, unless it is static or has been replaced.
  [[nodiscard]] const Input* untraced_program() const {
    for (const Input& input : inputs_) {
      const auto ran = [&](const Input& file) {
        return file.kind == InputKind::contents && file.state == input.state;
      };
      if (input.kind == InputKind::program && !std::ranges::any_of(inputs_, ran)) return &input;
    }
    return nullptr;
  }

  std::vector<Input> by_home() {
    std::map<std::string, std::vector<Input*>, std::less<>> homes;
    for (Input& input : inputs_) {
      const auto home = homes.find(home_of(input));
      (home != homes.end() ? home->second : homes[std::string(home_of(input))]).push_back(&input);
    }
    std::vector<Input> sorted;
    sorted.reserve(inputs_.capacity());
    for (const auto& [home, neighbours] : homes) {
      for (Input* input : neighbours) sorted.push_back(std::move(*input));
    }
    return sorted;
  }

  void add_likenesses(std::vector<Input>& inputs) {
    std::unordered_map<std::string_view, const Input*> first_copies;
    std::map<std::string, std::set<std::string>> copies;
    std::set<std::string> folders;
    for (const Input& input : inputs) {
      if (input.kind == InputKind::presence && input.state == kFolderState)
        folders.insert(input.name);
      if (input.kind != InputKind::contents) continue;
      const auto [first, fresh] =
          first_copies.try_emplace(std::string_view(input.state).substr(0, kDigestBytes), &input);
      if (!fresh) copies[first->second->name].insert({first->second->name, input.name});
    }
    const auto add_group = [&](InputKind kind, const std::set<std::string>& group) {
      if (group.size() < 2) return;
      const std::string paths = wire::encode(Arguments(group.begin(), group.end()));
      inputs.push_back({kind, paths, inspector_.state_of(kind, paths)});
    };
    for (const auto& [first, group] : copies) add_group(InputKind::equal_times, group);
    add_group(InputKind::same_folders, folders);
  }

  const Call& call_;
  Inspector& inspector_;
  std::vector<Input> inputs_;
  // These view the names of the observations.
  std::unordered_set<std::string_view> files_read_;
  std::unordered_set<std::string_view> links_;
  std::unordered_set<std::string_view> absences_;
  std::unordered_map<std::string_view, bool> folder_exists_;
  std::vector<std::string_view> shortcut_candidates_;
};

}  // namespace

std::expected<std::vector<Input>, Cause> confirm(const std::vector<Observation>& observations,
                                                 const Call& call, Inspector& inspector) {
  return Confirmer(call, inspector).run(observations);
}

}  // namespace mlwrap::cache
