#pragma once

#include <cstdint>

namespace mlwrap::plugin {

struct Fingerprint {
  // Comparable within one compile only, as it is made from addresses.
  uint64_t hash = 0;
  // Statements or instructions.
  uint32_t size = 0;
};

// Of the function that is being compiled, between two passes. It does not depend on -g.
Fingerprint take_fingerprint();

}  // namespace mlwrap::plugin
