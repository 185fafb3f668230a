// Runs the user's workload, and finds what it cost in each function.
#pragma once

#include <chrono>
#include <optional>

#include "base/process.h"
#include "predictor/trial.h"

namespace mlwrap::tuning {

enum class Measure : uint8_t { nothing, instructions, time };

struct Reading {
  Finished finished;
  Costs costs;
  std::chrono::duration<double> duration{};
};

// `scratch` is a folder of its own. A run is killed once it has taken `limit`, as wrong code may
// never end.
Result<Reading> run_workload(const std::string& script, Measure measure, const std::string& scratch,
                             std::optional<std::chrono::seconds> limit);

// Tells what is missing for this measure, if anything.
Result<> check_tools(Measure measure, const std::string& scratch);

// Runs a line that the user typed, with nothing to read.
Command shell_command(const std::string& script);

}  // namespace mlwrap::tuning
