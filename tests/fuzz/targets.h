// Each parser of ours, as a function that must survive any bytes. The tests feed them seeded
// mutations of their samples, and scripts/fuzz has libFuzzer do so.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace mlwrap::fuzz {

struct Target {
  const char* name;
  // Returns whether the bytes were accepted.
  bool (*parse)(const std::string& bytes);
  std::string (*sample)();
};

std::span<const Target> targets();

}  // namespace mlwrap::fuzz
