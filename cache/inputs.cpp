#include "cache/inputs.h"

#include <fcntl.h>

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"
#include "cache/loader_cache.h"

namespace mlwrap::cache {
namespace {

constexpr size_t kFewestNeighbours = 3;

Descriptor open_folder(int base, const std::string& path) {
  return Descriptor(openat(base, path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace

std::string presence_of(const Stamp& stamp) {
  if (stamp.mode == 0) return "";
  return stamp.folder() ? kFolderState : "f";
}

std::string_view home_of(const Input& input) {
  const bool file = input.kind == InputKind::contents || input.kind == InputKind::presence;
  if (!file || input.name.ends_with('/')) return "";
  return std::string_view(input.name).substr(0, input.name.rfind('/') + 1);
}

Inspector::Inspector(const Call& call, FileHashes& hashes, Absences& absences)
    : call_(call),
      hashes_(hashes),
      absences_(absences),
      folder_(open_folder(AT_FDCWD, call.working_folder)) {}

std::optional<Stamp> Inspector::stamp(const std::string& path) const {
  return stamp_at(folder_.get(), path.c_str());
}

// A file that has become a link has another real path, and one that cannot be run is passed over.
std::string Inspector::contents(int folder, const char* path, const Stamp* expected) {
  auto now = stamp_at(folder, path, AT_SYMLINK_NOFOLLOW);
  const bool link = now && S_ISLNK(now->mode);
  if (link) now = stamp_at(folder, path);
  if (!now || (expected != nullptr && *now != *expected)) return "";
  std::string state = hashes_.digest(folder, path, *now);
  if (state.empty()) return state;
  if (link) state += kLinkMark;
  if ((now->mode & S_IXUSR) != 0) state += '*';
  return state;
}

std::string Inspector::state_of_file(InputKind kind, int folder, const char* path) {
  return kind == InputKind::contents ? contents(folder, path)
                                     : presence_of(stamp_at(folder, path).value_or(Stamp{}));
}

std::string Inspector::shortcut(const std::string& path) const {
  const std::string real = real_path(absolute_path(path, call_.working_folder));
  return real.size() < path.size() ? call_.roots.abstract(real) : "-";
}

// For each path, the number of the first that is like it.
std::string Inspector::likeness(InputKind kind, const std::string& paths) const {
  std::map<std::pair<uint64_t, uint64_t>, size_t> firsts;
  std::vector<size_t> numbers;
  for (const std::string& path : wire::decode<Arguments>(paths).value_or(Arguments{})) {
    const Stamp now = stamp(call_.roots.concrete(path)).value_or(Stamp{});
    std::pair<uint64_t, uint64_t> trait(now.device, now.inode);
    if (kind == InputKind::equal_times) trait = {now.modified_ns / kSecondNs, 0};
    numbers.push_back(firsts.try_emplace(trait, numbers.size()).first->second);
  }
  return wire::encode(numbers);
}

std::string Inspector::program(const std::string& name) {
  const std::string_view path = call_.variable("PATH");
  for (const std::string& candidate :
       places_on(path.empty() ? "/bin:/usr/bin" : path.substr(1), name)) {
    if (faccessat(folder_.get(), candidate.c_str(), X_OK, 0) == 0) {
      if (std::string digest = contents(folder_.get(), candidate.c_str()); !digest.empty())
        return digest;
    }
  }
  return "";
}

std::string Inspector::state_of(InputKind kind, const std::string& name) {
  if (names_a_list(kind)) return likeness(kind, name);
  const std::string path = call_.roots.concrete(name);
  switch (kind) {
    case InputKind::contents:
    case InputKind::presence:
      return state_of_file(kind, folder_.get(), path.c_str());
    case InputKind::listing:
      return names_in_folder(absolute_path(path, call_.working_folder))
          .transform([](const auto& names) { return digest_of(wire::encode(names)); })
          .value_or("");
    case InputKind::link:
      return link_target(absolute_path(path, call_.working_folder));
    case InputKind::shortcut:
      return shortcut(path);
    case InputKind::program:
      return program(path);
    case InputKind::library_search:
      return namesakes_of_library(path);
    default:
      // A value may be a secret.
      return call_.variable(name).empty() ? "" : digest_of(call_.variable(name));
  }
}

const Input* Inspector::first_change(const std::vector<Input>& inputs) {
  for (auto start = inputs.begin(), end = start; start != inputs.end(); start = end) {
    const std::string_view home = home_of(*start);
    end =
        std::find_if(start, inputs.end(), [&](const Input& next) { return home_of(next) != home; });
    if (const Input* changed = first_change_in(home, {start, end})) return changed;
  }
  return nullptr;
}

// Walking a path costs more than looking at the file, so neighbours share the walk to their folder.
const Input* Inspector::first_change_in(std::string_view home, std::span<const Input> neighbours) {
  Descriptor folder;
  if (!home.empty() && neighbours.size() >= kFewestNeighbours) {
    folder = open_folder(folder_.get(), call_.roots.concrete(std::string(home)));
  }
  std::optional<Stamp> folder_stamp;
  const auto holds = [&](const Input& input) {
    if (!folder) return state_of(input.kind, input.name) == input.state;
    const char* name = &input.name[home.size()];
    if (input.state.empty()) {
      if (!folder_stamp) folder_stamp = stamp_at(folder.get(), "", AT_EMPTY_PATH);
      if (folder_stamp && absences_.lacks(folder.get(), *folder_stamp, name)) return true;
    }
    return state_of_file(input.kind, folder.get(), name) == input.state;
  };
  const auto changed = std::ranges::find_if_not(neighbours, holds);
  return changed == neighbours.end() ? nullptr : &*changed;
}

}  // namespace mlwrap::cache
