// One compile, as the plugin sees it: ask for the plan, apply it, report what happened.
#pragma once

#include <optional>
#include <unordered_map>

#include "integrations/gcc/plugin/gates.h"
#include "integrations/gcc/plugin/ledger.h"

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
  // The function that is being compiled.
  struct Current {
    FunctionOutcome& outcome;
    Mode mode;
    // Its guards are then found even if it keeps every pass, since training needs them.
    bool watched;
    Ledger ledger;
    bool guards_checked = false;
    bool effort_set = false;
  };

  int channel_;
  std::optional<Gates> gates_;
  std::unordered_map<unsigned, size_t> index_by_declaration_;
  UnitPlan plan_;
  UnitOutcome outcome_;
  std::optional<Current> current_;
  Stopwatch stopwatch_{CLOCK_PROCESS_CPUTIME_ID};
};

}  // namespace mlwrap::plugin
