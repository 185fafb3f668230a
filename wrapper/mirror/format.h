// A mirror is a folder of numbered files that stand for another machine's, and an index of them.
// Standard headers only, since the library in the compiler may link no other.
#pragma once

#include <cstdint>
#include <string_view>

namespace mlwrap {

inline constexpr const char* kMirrorFile = "mlwrap_mirror.so";
// The folder.
inline constexpr const char* kMirrorVariable = "MLWRAP_MIRROR";
// Holds MirrorRows, in the order of their hashes.
inline constexpr const char* kMirrorIndex = "index";

struct MirrorRow {
  uint64_t hash = 0;
  // Where there is no file of this number, the path is absent. Its real path is the target of the
  // link with the second, if there is one.
  uint32_t file = 0;
  uint32_t real_path = 0;
};

// FNV-1a of a path as the compiler spells it.
constexpr uint64_t hash_of_path(std::string_view path) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : path) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

}  // namespace mlwrap
