#include "daemon/retraining.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <format>

#include "base/process.h"
#include "base/text.h"
#include "daemon/lifecycle.h"
#include "predictor/model_store.h"

namespace mlwrap {

Result<std::vector<Program>> read_logged_rows(DaemonClient& daemon) {
  LoggedRows rows;
  uint64_t position = 0;
  return daemon.read_log(position, [&](const CompileRecord& record) { rows.add(record); })
      .transform([&] { return rows.programs(); });
}

Result<Candidate> Candidate::from(Programs programs, const StateFolder& folder) {
  const auto store = ModelStore::read(folder.path());
  if (!store) return failure(store.error());
  const Model root = store->root();
  if (!root.classifiers.empty()) {
    return failure("model " + root.id + " is made of classifiers, which only the search can train");
  }
  return judged(refine(root, programs), programs, *store);
}

Candidate Candidate::judged(Model model, Programs programs, const ModelStore& store) {
  const Model current = store.current();
  Verdict verdict = judge(model, current, store.root(), programs);
  return {std::move(model), std::move(verdict), current.id};
}

Result<> Candidate::offer(const StateFolder& folder) {
  return ModelStore::update(folder.path(), [&](ModelStore& store) -> Result<> {
    std::string& objection = verdict.objection;
    if (store.frozen) objection = "the current model is frozen";
    if (objection.empty() && store.current().id != rival) objection = "another model came first";
    if (objection.empty()) objection = store.add(model, false, summary()).error_or("");
    store.last_retraining = local_time(unix_us()) + ", " + summary() + ": " +
                            (objection.empty() ? "accepted" : "refused, as " + objection);
    return {};
  });
}

std::string Candidate::summary() const {
  return std::format(
      "from {} functions; {:+.1f}% cost and {:+.1f}% pass time on {} others; run time {:+.2f}%, at "
      "worst {:+.2f}%",
      verdict.trained_on, 100 * (verdict.cost - 1), 100 * (verdict.pass_time - 1), verdict.held_out,
      100 * verdict.on_gate.mean_slowdown, 100 * verdict.on_gate.worst_slowdown);
}

Result<> Retrainer::main(const StateFolder& folder) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  yield_to_all();
  const auto store = ModelStore::read(folder.path());
  if (!store || store->frozen) return {};
  // The connection must end before the long work, or the daemon would seem to be busy.
  const auto programs = [&] {
    DaemonClient daemon(folder, std::nullopt);
    return read_logged_rows(daemon);
  }();
  return programs.and_then([&](const auto& rows) { return Candidate::from(rows, folder); })
      .and_then([&](Candidate candidate) { return candidate.offer(folder); });
}

void Retrainer::start(const StateFolder& folder) {
  // Its own file may have been replaced by that of another release.
  child_ = start_child("/proc/self/exe", {kDaemonFile, folder.path(), kArgument});
}

bool Retrainer::is_running() {
  if (child_ != 0 && waitpid(child_, nullptr, WNOHANG) != 0) child_ = 0;
  return child_ != 0;
}

}  // namespace mlwrap
