// Retraining from the log: what `mlwrap train` does on request, and the daemon when it is idle.
#pragma once

#include "daemon/client.h"
#include "predictor/model_store.h"
#include "predictor/refine.h"

namespace mlwrap {

Result<std::vector<Program>> read_logged_rows(DaemonClient& daemon);

struct Candidate {
  Model model;
  Verdict verdict;

  // Refines the store's root on the rows, and judges the result against its current model.
  static Result<Candidate> from(Programs programs, const StateFolder& folder);
  // Judges a model that was made elsewhere in the same way.
  static Candidate judged(Model model, Programs programs, const ModelStore& store);
  // Makes it current, unless there is an objection, which this may add.
  Result<> offer(const StateFolder& folder);
  // In one line.
  [[nodiscard]] std::string summary() const;

  // The model that it was judged against.
  std::string rival;
};

// The daemon's child process, which retrains with the cycles that nothing else wants.
class Retrainer {
 public:
  static constexpr const char* kArgument = "--retrain";

  // The child's whole work.
  static Result<> main(const StateFolder& folder);

  // The child dies with the daemon.
  void start(const StateFolder& folder);
  // Reaps a child that has ended.
  bool is_running();

 private:
  pid_t child_ = 0;
};

}  // namespace mlwrap
