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

// The path as the prefix maps of a kind leave it.
std::string mapped(const Compile& compile, Effect kind, const std::string& path);

// Runs no program, unless an option asks for the native processor.
CacheCall describe_for_cache(const Command& command, const Compile& compile);

}  // namespace mlwrap::gcc
