// Looks at a call's inputs as they are now: to check an entry, or to write one.
#pragma once

#include "cache/absences.h"
#include "cache/file_hashes.h"
#include "cache/harvest.h"

namespace mlwrap::cache {

class Inspector {
 public:
  Inspector(const Call& call, FileHashes& hashes, Absences& absences);

  // Equal only if a compile could not tell the difference. `name` has its roots abstracted.
  std::string state_of(InputKind kind, const std::string& name);

  // The first that has changed, or null.
  const Input* first_change(const std::vector<Input>& inputs);

  // The inputs of a compile that has just ended, provided that all are still as it saw them.
  tl::expected<std::vector<Input>, Cause> confirm(const std::vector<Observation>& observations);

 private:
  using Covered = std::set<std::pair<InputKind, std::string>>;

  [[nodiscard]] std::optional<Stamp> stamp(const std::string& path, int flags = 0) const;
  [[nodiscard]] std::string shortcut(const std::string& path) const;
  [[nodiscard]] std::string likeness(InputKind kind, const std::string& paths) const;
  std::string state_of_file(InputKind kind, int folder, const char* path);
  const Input* first_change_in(std::string_view home, std::span<const Input> neighbours);
  std::string program(const std::string& name);
  std::string outermost_absent(std::string path);
  std::optional<std::string> stand_in(const Observation& observation, Covered& covered);
  void add_likenesses(std::vector<Input>& inputs) const;

  const Call& call_;
  FileHashes& hashes_;
  Absences& absences_;
  Descriptor folder_;
  std::unordered_map<std::string, bool> folder_exists_;
};

}  // namespace mlwrap::cache
