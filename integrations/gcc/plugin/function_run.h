// One function's way through the passes after inlining.
#pragma once

#include "integrations/gcc/plugin/gates.h"
#include "integrations/gcc/plugin/ledger.h"

namespace mlwrap::plugin {

class FunctionRun {
 public:
  // What all functions of a unit share.
  struct Surroundings {
    Gates gates;
    // A socket to the wrapper.
    int channel;
    GuardSet waived_guards;
    // The wrapper wants every tree.
    bool shows_trees;
  };

  FunctionRun(Surroundings& surroundings, const FunctionPlan& plan, FunctionOutcome& outcome);

  // Whether the pass is to run. `open` is what the compiler's own gate says.
  bool gate(const opt_pass* pass, bool open);
  void end();

 private:
  void begin_optional_passes();
  void check_guards();
  void run_order();
  bool prepare_unroller(bool open);
  bool admit(const opt_pass* pass);
  Extras ask_model(std::vector<CodeTree> (*make_trees)());

  Surroundings& around_;
  FunctionOutcome& outcome_;
  Mode mode_;
  // Its guards are then found even if it keeps every pass, since training needs them.
  bool watched_;
  Ledger ledger_;
  bool begun_ = false;
  bool effort_lowered_ = false;
  bool in_order_ = false;
  bool unroller_ran_ = false;
};

}  // namespace mlwrap::plugin
