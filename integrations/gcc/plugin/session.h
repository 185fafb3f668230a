// One compile, as the plugin sees it: ask for the plan, apply it, report what happened.
#pragma once

#include <optional>
#include <unordered_map>

#include "integrations/gcc/plugin/function_run.h"

namespace mlwrap::plugin {

class Session {
 public:
  // `channel` is a socket to the wrapper. If it fails, every pass runs.
  Session(int channel, bool shows_trees) : channel_(channel), shows_trees_(shows_trees) {}

  void end_front_end();
  void ask_for_plan();
  void begin_function();
  // Whether the pass is to run. `open` is what the compiler's own gate says.
  bool gate(const opt_pass* pass, bool open) {
    return current_ ? current_->gate(pass, open) : open;
  }
  void end_function();
  void sign_object() const;
  void report();

 private:
  int channel_;
  bool shows_trees_;
  std::optional<FunctionRun::Surroundings> surroundings_;
  std::unordered_map<unsigned, size_t> index_by_declaration_;
  UnitPlan plan_;
  UnitOutcome outcome_;
  std::optional<FunctionRun> current_;
  Stopwatch stopwatch_{CLOCK_PROCESS_CPUTIME_ID};
};

}  // namespace mlwrap::plugin
