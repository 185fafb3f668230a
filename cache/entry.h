// One stored result, as a file of three compressed and checksummed parts (docs/formats/entries.md).
#pragma once

#include <optional>

#include "base/wire.h"
#include "cache/call.h"

namespace mlwrap::cache {

// A result, or an input, larger than this is not stored.
inline constexpr size_t kMaxResultBytes = size_t{256} << 20;

// Stored: append, and never renumber.
enum class InputKind : uint8_t {
  contents,
  // Whether it is absent, a folder or something else.
  presence,
  listing,
  // The contents of the program that PATH gives for the name.
  program,
  variable,
  // Where it leads, if it is a link.
  link,
  // Its real path, if that is shorter. GCC then calls a system header by that.
  shortcut,
  // The name of each of these is an encoded list of paths, and the state says which are alike.
  // Files with equal contents and times are one file to `#pragma once` and `#import`.
  equal_times,
  // A folder that is on a search path twice is searched once.
  same_folders,
  // The libraries among which the system's search has chosen this one.
  library_search,
  count
};

constexpr bool names_a_list(InputKind kind) {
  return kind == InputKind::equal_times || kind == InputKind::same_folders;
}

struct Input {
  InputKind kind = InputKind::contents;
  // With the roots abstracted.
  std::string name;
  std::string state;

  static auto fields(auto& self) { return std::tie(self.kind, self.name, self.state); }
};

struct Binding {
  Dependence dependence;
  std::string value;

  static auto fields(auto& self) { return std::tie(self.dependence, self.value); }
};

// What must hold, besides the key, for the result to be right. The daemon reads this part.
struct Conditions {
  std::vector<Binding> bindings;
  std::vector<Input> inputs;
  // Equal if the profile and the pins are sure to choose the same modes again.
  std::string advice;
  // The stored model that chose the modes, which may yet be rolled back; empty for any other.
  std::string model;
  // These are covered by the key, and kept to explain a miss.
  std::string compiler;
  Arguments words;
  std::string setup;
  // What a hit saves.
  uint64_t compile_us = 0;

  static auto fields(auto& self) {
    return std::tie(self.bindings, self.inputs, self.advice, self.model, self.compiler, self.words,
                    self.setup, self.compile_us);
  }
};

struct SideFile {
  std::string path;
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.path, self.bytes); }
};

// The wrapper reads this part.
struct Outputs {
  std::string main;
  // Empty if there was none. It names this target, and files under these roots.
  std::string dependencies;
  std::string dependency_target;
  Roots roots;
  std::vector<SideFile> side_files;
  std::string out;
  std::string err;

  static auto fields(auto& self) {
    return std::tie(self.main, self.dependencies, self.dependency_target, self.roots,
                    self.side_files, self.out, self.err);
  }
};

// In place of outputs, the entry under a slice's key has this.
struct SliceLink {
  // The entry that holds the result.
  std::string entry;
  // A fingerprint of the files that its messages name.
  uint64_t named_files = 0;

  static auto fields(auto& self) { return std::tie(self.entry, self.named_files); }
};

// The last part is the compile's record, with each function's mode.
enum class Part : uint8_t { conditions, outputs, record, count };

// Each part is sealed with the entry's name, so that a file under another name reads as damaged.
std::string pack(const std::string& name,
                 const std::array<std::string, index_of(Part::count)>& parts);

// Nothing if the file is absent or damaged. It reads no more of the file than the part.
std::optional<std::string> read_part(const std::string& path, Part part);

// The same for a file that is in memory.
std::optional<std::string> part_of(std::string_view file, std::string_view name, Part part);
// As much of a file as holds its conditions.
std::string_view head_of(std::string_view file);

template <class T>
std::optional<T> read_as(const std::string& path, Part part) {
  return wire::decode<T>(read_part(path, part).value_or(""));
}

}  // namespace mlwrap::cache
