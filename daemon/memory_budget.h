// How much more memory a compiler may take, in return for fewer garbage collections.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mlwrap {

// For a machine with this much free memory, on which so many compiles run at once.
constexpr uint32_t spare_heap_percent(uint64_t available_bytes, size_t compiles) {
  // This keeps the peak under 1.5 times the usual.
  constexpr uint32_t kSparePercent = 30;
  constexpr uint64_t kAmpleBytesEach = uint64_t{2} << 30;
  return available_bytes >= kAmpleBytesEach * compiles ? kSparePercent : 0;
}

// For this machine, or for the daemon's control group if that has less. A build that is only
// starting is taken to fill every processor.
uint32_t spare_heap_percent(size_t compiles);

}  // namespace mlwrap
