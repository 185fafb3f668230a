// Sorts the events of a trace into inputs and outputs.
#pragma once

#include <map>

#include "cache/harvest.h"

namespace mlwrap::cache {

struct Observed {
  std::vector<Observation> inputs;
  // Each as its last writer left it, where that is known. Temporary files are among them, and have
  // gone by now.
  std::map<std::string, std::optional<Stamp>> written;
  bool ran_a_script = false;
};

std::expected<Observed, Cause> observe(const std::vector<Event>& events, const Call& call);

}  // namespace mlwrap::cache
