// The memory through which the wrapper gives the compiler other text for its files. A header is
// followed by the files in the order of their inodes, by the pages, and by their text.
// Standard headers only, since the library in the compiler may link no other.
#pragma once

#include <cstdint>

#include "base/stamp.h"

namespace mlwrap::slicer {

inline constexpr const char* kOverlayFile = "mlwrap_overlay.so";
// The number of an inherited descriptor for that memory.
inline constexpr const char* kOverlayVariable = "MLWRAP_OVERLAY";

struct OverlayHeader {
  static constexpr uint64_t kMagic = 0x3179616c7265766f;
  uint64_t magic = kMagic;
  uint32_t files = 0;
  // The compiler read a file that is not listed, has changed, or has no page left.
  uint32_t surprises = 0;
};

// Each reading of it gets its next page, filled up with line breaks.
struct OverlayFile {
  Stamp stamp;
  uint64_t size = 1;
  uint32_t next_page = 0;
  uint32_t end_page = 0;
};

struct OverlayPage {
  uint64_t offset = 0;
  uint64_t size = 0;
};

}  // namespace mlwrap::slicer
