// What the tracer, inside each process of a compile, writes to memory that the wrapper reads.
// Standard headers only, since the tracer may link no library.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/stamp.h"

namespace mlwrap::cache {

inline constexpr const char* kTracerFile = "mlwrap_trace.so";
// The number of an inherited descriptor for that memory.
inline constexpr const char* kTraceVariable = "MLWRAP_TRACE";

constexpr bool is_front_end(std::string_view program) {
  return program == "cc1" || program == "cc1plus";
}

enum class Act : uint8_t {
  // Opened for reading, or run. The stamp is what it had then, and was settled.
  read,
  // As `read`, by a shell or another interpreter: this may be a script.
  interpreted,
  // As `read`, by the loader.
  loaded,
  // Its real path was asked for. The stamp is as for `read`.
  resolved,
  listed,
  // Only its existence was of interest. The stamp tells its type.
  found,
  missed,
  wrote,
  // The stamp is that of the very file that was opened to be written, when its writer ended.
  finished,
  // It was to be removed. The stamp has a type if it was.
  removed,
  // It was asked where it leads, as a link.
  followed,
  // The name is that of a program that was looked up on PATH.
  searched,
  // The name is that of an environment variable.
  consulted,
  told_time,
  // Read while it could still change unnoticed.
  unsettled,
  // Something that the cache cannot follow. The name says what.
  strayed,
};

// Followed by the name, padded to a multiple of 8 bytes.
struct TraceEvent {
  Stamp stamp;
  uint32_t name_bytes = 0;
  Act act = Act::strayed;
  // The process is the compiler proper.
  bool by_front_end = false;

  [[nodiscard]] uint64_t total_bytes() const {
    return sizeof(TraceEvent) + ((name_bytes + 7ULL) & ~7ULL);
  }
};

struct TraceHeader {
  static constexpr uint64_t kMagic = 0x3165636172746c6d;
  uint64_t magic = kMagic;
  // Where the next event goes. Past the end of the memory, if events were lost.
  uint64_t end = sizeof(TraceHeader);
};

}  // namespace mlwrap::cache
