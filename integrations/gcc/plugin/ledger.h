// Books what each step costs one function and, if it is watched, what the step does to it.
#pragma once

#include <ctime>
#include <optional>

#include "integrations/gcc/plugin/fingerprint.h"
#include "predictor/unit.h"

namespace mlwrap::plugin {

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t clock) : clock_(clock) {}

  // The time since the last call, or else since the clock began.
  uint64_t lap_us();

 private:
  clockid_t clock_;
  uint64_t last_us_ = 0;
};

class Ledger {
 public:
  Ledger(FunctionOutcome& outcome, bool watched);

  // The last pass has ended, and the next belongs to this step, or else always runs.
  void turn_to(std::optional<size_t> step);
  // `mode` is the one that the function was compiled in.
  void close(const Mode& mode);

 private:
  void charge();

  FunctionOutcome& outcome_;
  Stopwatch stopwatch_;
  std::optional<size_t> running_;
  Fingerprint before_;
};

}  // namespace mlwrap::plugin
