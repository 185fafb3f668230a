// Turns what a compile was seen to do into the inputs of its entry.
#pragma once

#include "cache/harvest.h"
#include "cache/inputs.h"

namespace mlwrap::cache {

// For a compile that has just ended. Fails if a file is no longer as the compiler found it, since
// nobody can then say which contents it read.
std::expected<std::vector<Input>, Cause> confirm(const std::vector<Observation>& observations,
                                                 const Call& call, Inspector& inspector);

}  // namespace mlwrap::cache
