#pragma once

#include "base/process.h"

namespace mlwrap {

// Stands in for the compiler that `words` starts with, and ends as it would have.
[[noreturn]] void wrap_compiler(Arguments words);

}  // namespace mlwrap
