// Says to the cache what a GCC compile is, and where its results go.
#pragma once

#include "cache/harvest.h"
#include "integrations/gcc/command_line.h"

namespace mlwrap::gcc {

struct CacheCall {
  cache::Call call;
  cache::Destinations destinations;
  cache::Leads leads;
};

// Runs no program, unless an option asks for the native processor.
CacheCall describe_for_cache(const Command& command, const Compile& compile);

}  // namespace mlwrap::gcc
