// Applies a mode to the function that is being compiled.
#pragma once

#include <utility>
#include <vector>

#include "integrations/gcc/plugin/passes.h"
#include "predictor/mode.h"

class opt_pass;

namespace mlwrap::plugin {

class Gates {
 public:
  // Finds the allow-list's passes in this compiler.
  Gates();

  // Null for a pass that always runs.
  [[nodiscard]] const PassRow* row_of(const opt_pass* pass) const;

  // Lowers the options through which passes that always run can work less hard.
  // Returns whether any changed.
  bool lower_effort(const Mode& mode);
  void restore_effort();

 private:
  std::vector<const PassRow*> rows_by_number_;
  std::vector<std::pair<int*, int>> saved_options_;
};

}  // namespace mlwrap::plugin
