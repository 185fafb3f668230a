// What ldconfig has told the loader, which searches before the tracer is there to see it.
#pragma once

#include <string>

namespace mlwrap::cache {

// The libraries that /etc/ld.so.cache offers under the same name and for the same machine, in the
// loader's order. Empty if it does not list this one.
std::string namesakes_of_library(const std::string& path);

}  // namespace mlwrap::cache
