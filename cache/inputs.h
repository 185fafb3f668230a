// Looks at a call's inputs as they are now.
#pragma once

#include <span>

#include "base/descriptor.h"
#include "cache/absences.h"
#include "cache/entry.h"
#include "cache/file_hashes.h"

namespace mlwrap::cache {

// Follows the digest in the state of a file that is a link.
inline constexpr char kLinkMark = '@';
inline constexpr const char* kFolderState = "d";

class Inspector {
 public:
  Inspector(const Call& call, FileHashes& hashes, Absences& absences);

  // Equal only if a compile could not tell the difference. `name` has its roots abstracted.
  std::string state_of(InputKind kind, const std::string& name);

  // The first that has changed, or null. Quickest if inputs with one home stand together.
  const Input* first_change(const std::vector<Input>& inputs);

  // These two take paths as the compiler does.
  [[nodiscard]] std::optional<Stamp> stamp(const std::string& path) const;
  // The state of its contents. Empty unless it still has the stamp.
  std::string contents(const std::string& path, const Stamp& expected) {
    return contents(folder_.get(), path.c_str(), &expected);
  }

 private:
  std::string contents(int folder, const char* path, const Stamp* expected = nullptr);
  std::string state_of_file(InputKind kind, int folder, const char* path);
  std::string program(const std::string& name);
  [[nodiscard]] std::string shortcut(const std::string& path) const;
  [[nodiscard]] std::string likeness(InputKind kind, const std::string& paths) const;
  const Input* first_change_in(std::string_view home, std::span<const Input> neighbours);

  const Call& call_;
  FileHashes& hashes_;
  Absences& absences_;
  Descriptor folder_;
};

// The state of an input of that kind.
std::string presence_of(const Stamp& stamp);

// The start of a file's name, up to and with its last slash. Empty for other inputs.
std::string_view home_of(const Input& input);

}  // namespace mlwrap::cache
