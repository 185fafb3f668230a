#include "cache/inputs.h"

#include <fcntl.h>

#include <algorithm>
#include <unordered_set>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"

namespace mlwrap::cache {
namespace {

std::string presence_of(const Stamp& stamp) {
  if (stamp.mode == 0) return "";
  return stamp.folder() ? "d" : "f";
}

}  // namespace

Inspector::Inspector(const Call& call, FileHashes& hashes)
    : call_(call),
      hashes_(hashes),
      folder_(open(call.working_folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {}

std::optional<Stamp> Inspector::stamp(const std::string& path) const {
  struct stat status{};
  if (fstatat(folder_.get(), path.c_str(), &status, 0) != 0) return std::nullopt;
  return Stamp::of(status);
}

std::string Inspector::contents(const std::string& path) {
  const auto now = stamp(path);
  if (!now) return "";
  return hashes_.digest(path.starts_with('/') ? path : call_.working_folder + "/" + path, *now);
}

std::string Inspector::program(const std::string& name) {
  const std::string_view path = call_.variable("PATH");
  for (const std::string_view folder :
       split(path.empty() ? "/bin:/usr/bin" : path.substr(1), ':')) {
    const std::string candidate =
        std::string(folder.empty() ? "." : folder).append("/").append(name);
    if (faccessat(folder_.get(), candidate.c_str(), X_OK, 0) == 0) {
      if (std::string digest = contents(candidate); !digest.empty()) return digest;
    }
  }
  return "";
}

std::string Inspector::state_of(InputKind kind, const std::string& name) {
  if (kind == InputKind::twins) {
    const auto second = [&](const std::string& path) {
      return stamp(call_.roots.concrete(path)).value_or(Stamp{}).modified_ns / kSecondNs;
    };
    const size_t middle = name.rfind('\n');
    return second(name.substr(0, middle)) == second(name.substr(middle + 1)) ? "=" : "";
  }
  const std::string path = call_.roots.concrete(name);
  switch (kind) {
    case InputKind::contents:
      return contents(path);
    case InputKind::presence:
      return presence_of(stamp(path).value_or(Stamp{}));
    case InputKind::listing:
      return names_in_folder(absolute_path(path, call_.working_folder))
          .map([](const auto& names) { return digest_of(wire::encode(names)); })
          .value_or("");
    case InputKind::program:
      return program(path);
    default:
      // A value may be a secret.
      return call_.variable(name).empty() ? "" : digest_of(call_.variable(name));
  }
}

const Input* Inspector::first_change(const std::vector<Input>& inputs) {
  for (const Input& input : inputs) {
    if (state_of(input.kind, input.name) != input.state) return &input;
  }
  return nullptr;
}

// Most failed searches end in a few folders that do not exist, and one look at each covers them.
// A root's absence is never put down to what is above it, since that does not move with it.
std::string Inspector::outermost_absent(std::string path) {
  for (size_t slash = 0; (slash = path.rfind('/')) != std::string::npos && slash > 0;) {
    const std::string above = path.substr(0, slash);
    if (call_.roots.number_of(above) != call_.roots.number_of(path)) break;
    const auto [known, fresh] = folder_exists_.try_emplace(above);
    if (fresh) known->second = stamp(above).has_value();
    if (known->second) break;
    path = above;
  }
  return path;
}

tl::expected<std::vector<Input>, Cause> Inspector::confirm(
    const std::vector<Observation>& observations) {
  std::vector<Input> inputs;
  std::vector<Observation> files;
  std::unordered_set<std::string> covered;
  for (const auto& [kind, name, seen] : observations) {
    if (kind == InputKind::contents) covered.insert(name);
  }
  for (const auto& [kind, name, seen] : observations) {
    const bool absent = kind == InputKind::presence && seen.mode == 0;
    const std::string path = absent ? outermost_absent(name) : name;
    if (kind == InputKind::presence && !covered.insert(path).second && (path != name || !absent))
      continue;
    Input input{kind, call_.roots.abstract(path), ""};
    input.state = state_of(kind, input.name);
    if (seen.size > kMaxResultBytes) return tl::make_unexpected(Cause{Counter::too_large, name});
    const bool has_stamp = kind == InputKind::contents || kind == InputKind::listing;
    if ((kind == InputKind::presence && input.state != presence_of(seen)) ||
        (has_stamp && (input.state.empty() || stamp(name) != seen))) {
      return tl::make_unexpected(Cause{Counter::input_unstable, name});
    }
    if (kind == InputKind::contents) files.push_back({kind, name, seen});
    inputs.push_back(std::move(input));
  }
  // Each program that was run has recorded itself, unless it is static or has been replaced.
  for (const Input& input : inputs) {
    const auto ran = [&](const Input& file) {
      return file.kind == InputKind::contents && file.state == input.state;
    };
    if (input.kind == InputKind::program && !std::ranges::any_of(inputs, ran)) {
      return tl::make_unexpected(Cause{Counter::untraceable, input.name});
    }
  }
  add_twins(files, inputs);
  return inputs;
}

void Inspector::add_twins(const std::vector<Observation>& files, std::vector<Input>& inputs) {
  std::unordered_map<std::string, const Observation*> last_by_digest;
  for (const Observation& file : files) {
    const std::string path = absolute_path(file.name, call_.working_folder);
    const Observation* twin =
        std::exchange(last_by_digest[hashes_.digest(path, file.stamp)], &file);
    if (twin == nullptr || twin->stamp == file.stamp ||
        !contains(read_file(path).value_or("once"), "once"))
      continue;
    const std::string name =
        call_.roots.abstract(twin->name) + "\n" + call_.roots.abstract(file.name);
    inputs.push_back({InputKind::twins, name, state_of(InputKind::twins, name)});
  }
}

}  // namespace mlwrap::cache
