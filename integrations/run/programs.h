// What the library of `mlwrap run` does about a program that the build starts.
// Nothing here allocates, since it may run between `vfork` and `exec`.
#pragma once

#include <array>
#include <climits>
#include <cstdint>

namespace mlwrap::interception {

inline constexpr const char* kLibraryFile = "mlwrap_run.so";

using Path = std::array<char, PATH_MAX>;

enum class Treatment : uint8_t {
  // It may start compilers in turn, so it gets the library too.
  follow,
  // It would be disturbed by the library, or is mlwrap.
  leave,
  wrap,
};

// With `search`, a name without a slash is looked up on PATH. For a program that is to be wrapped,
// `found` is then a path with a slash.
Treatment treatment_for(const char* program, bool search, Path& found);

}  // namespace mlwrap::interception
