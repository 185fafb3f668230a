// One compile, as the plugin sees it: ask for the plan, apply it, report what happened.
#pragma once

#include <chrono>
#include <optional>
#include <unordered_map>

#include "integrations/gcc/plugin/gates.h"
#include "predictor/unit.h"

namespace mlwrap::plugin {

class Session {
 public:
  // `channel` is a socket to the wrapper. If it fails, every pass runs.
  explicit Session(int channel) : channel_(channel) {}

  void end_front_end();
  void ask_for_plan();
  void begin_function();
  // Called at each gate that the compiler itself would open.
  bool allows(const opt_pass* pass);
  void end_function();
  void sign_object() const;
  void report() const;

 private:
  using Clock = std::chrono::steady_clock;

  // The function that is being compiled.
  struct Current {
    FunctionOutcome& outcome;
    Mode mode;
    bool guards_checked = false;
    bool effort_set = false;
    // The property of the pass that is running; null for a mandatory one.
    const PassRow* running = nullptr;
  };

  uint64_t lap_us();
  void charge_running_pass(Current& current);

  int channel_;
  std::optional<Gates> gates_;
  std::unordered_map<unsigned, size_t> index_by_declaration_;
  UnitPlan plan_;
  UnitOutcome outcome_;
  std::optional<Current> current_;
  Clock::time_point lap_start_ = Clock::now();
};

}  // namespace mlwrap::plugin
