// Adapts a model to the user's own code, and judges the result (docs/model.md).
#pragma once

#include <map>

#include "predictor/compile_record.h"
#include "predictor/estimate.h"

namespace mlwrap {

// Gathers the rows that logged compiles hold: those of watched functions, and of profiled ones.
class LoggedRows {
 public:
  // Oldest first. A function's last compile counts.
  void add(const CompileRecord& record);
  // One program for each profile, and one for the compiles that had none.
  [[nodiscard]] std::vector<Program> programs() const;

 private:
  // By profile, and then by source, symbol and optimisation level.
  std::map<std::string, std::map<std::string, Row>> rows_;
};

struct Verdict {
  size_t trained_on = 0;
  size_t held_out = 0;
  // The candidate's cost on the held-out rows, as a share of the current model's. The cost is the
  // time of the passes that run, and the worth of those that were skipped but would have helped.
  double cost = 1;
  // The same for the time alone.
  double pass_time = 1;
  // On the shipped rows whose run times were measured.
  Summary on_gate;
  // Empty if the candidate may replace the current model.
  std::string objection;
};

// Learns from four fifths of the functions, and keeps what `root` knew where they say little.
Model refine(const Model& root, Programs programs);

// Judges by the other fifth.
Verdict judge(const Model& candidate, const Model& current, const Model& root, Programs programs);

// The hot functions of programs that the shipped model was not trained on.
Programs gate_programs();

}  // namespace mlwrap
