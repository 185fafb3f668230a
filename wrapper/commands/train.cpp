#include "predictor/train.h"

#include <fmt/core.h>

#include "daemon/protocol.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {

Result<> train(const TrainOptions& options) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  DaemonClient daemon = context->connect();
  Trainer trainer;
  for (uint64_t position = 0;;) {
    const auto page = daemon.ask<protocol::Records>(protocol::ReadLog{position});
    if (!page) return daemon_failure(daemon);
    if (page->records.empty()) break;
    for (const CompileRecord& record : page->records) trainer.add(record);
    position = page->next_position;
  }
  const auto trained = trainer.train(options.budget_percent / 100);
  if (!trained) return failure(trained.error());
  fmt::print("Trained on {} functions of {} profiled program(s).\n", trained->functions,
             trained->programs);
  fmt::print("Estimated on {}: +{:.2f}% instructions, for {:.0f}% of the time after inlining.\n",
             trained->programs > 1 ? "programs left out in turn" : "the training data itself",
             trained->estimate.slowdown * 100, trained->estimate.compile_cost * 100);
  return replace_file(options.output, trained->model.to_json());
}

}  // namespace mlwrap::commands
