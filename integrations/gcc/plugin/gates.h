// Applies a mode to the function that is being compiled.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "integrations/gcc/plugin/passes.h"
#include "predictor/guards.h"
#include "predictor/steps.h"

class opt_pass;

namespace mlwrap::plugin {

class Gates {
 public:
  // Finds the allow-list's passes in this compiler.
  Gates();

  // Null for a pass that always runs.
  [[nodiscard]] const PassRow* row_of(const opt_pass* pass) const;

  // The step without which the pass would not run: its own, or that of the group that it is in.
  [[nodiscard]] std::optional<size_t> step_of(const opt_pass* pass) const;

  // Lowers the options through which passes that always run can work less hard.
  // Returns whether any changed.
  bool lower_effort(const Mode& mode);
  // Sets the options with which -O3 treats loops, but none that the user has set. Returns whether
  // any changed.
  bool raise_effort(GuardSet guards);
  void restore_effort();

 private:
  struct Entry {
    const PassRow* row = nullptr;
    std::optional<size_t> step;
  };

  Entry& entry_for(const opt_pass* pass);
  [[nodiscard]] Entry find(const opt_pass* pass) const;
  void claim_group(const opt_pass* group, size_t step);

  // Returns whether it had another value.
  bool set_option(int& option, int value);

  std::vector<Entry> entries_by_number_;
  std::vector<std::pair<int*, int>> saved_options_;
  std::optional<int> saved_cost_model_;
};

}  // namespace mlwrap::plugin
