#include <print>

#include "daemon/retraining.h"
#include "predictor/classifiers.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

Result<std::vector<Program>> read_all(const Arguments& paths) {
  std::vector<Program> all;
  for (const std::string& path : paths) {
    auto programs = read_rows(path);
    if (!programs) return programs;
    all.append_range(std::views::as_rvalue(*programs));
  }
  return all;
}

Result<> from_nothing(const TrainOptions& options, Programs programs) {
  if (auto fit = check_trainable(programs); !fit) return fit;
  const auto [model, expected] =
      mlwrap::train(programs, *options.learner, options.budget_percent / 100);
  if (auto written = replace_file(options.output, model.to_json()); !written) return written;
  std::print(
      "Model {}, from {} functions of {} programs.\nOn other programs, expect compiles {:.2f}x as "
      "fast and run time {:+.2f}%, at worst {:+.2f}%.\n",
      model.id, std::ranges::distance(all_rows(programs)), programs.size(), expected.speedup,
      100 * expected.mean_slowdown, 100 * expected.worst_slowdown);
  return options.hpredict.empty() ? Result<>() : write_hpredict(model, options.hpredict);
}

Result<> from_the_root(const TrainOptions& options, std::vector<Program> programs) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  if (options.rows.empty()) {
    DaemonClient daemon = context->connect();
    auto logged = read_logged_rows(daemon);
    if (!logged) return failure(logged.error());
    programs = std::move(*logged);
  }
  if (std::ranges::distance(all_rows(programs)) == 0) {
    return failure("there is nothing to learn from: build first, or name rows from `mlwrap tune`");
  }
  auto candidate = Candidate::from(programs, context->folder);
  if (!candidate) return failure(candidate.error());
  const bool offered = options.output.empty();
  auto done = offered ? candidate->offer(context->folder)
                      : replace_file(options.output, candidate->model.to_json());
  if (!done) return done;
  const std::string& objection = candidate->verdict.objection;
  std::println("Model {}, {}.", candidate->model.id, candidate->summary());
  if (!objection.empty()) {
    std::println("It {} refused, as {}.", offered ? "is" : "would be", objection);
  } else {
    std::println("It {} the current model.", offered ? "is now" : "beats");
  }
  return {};
}

}  // namespace

Result<> train(const TrainOptions& options) {
  if (options.goal == Goal::run) {
    if (options.learner) return failure("--learner is for --goal compile");
    return train_extras(options);
  }
  if (!options.model.empty() && !options.evaluate)
    return failure("--model needs --evaluate, or --goal run");
  if (!options.hpredict.empty() && options.learner != Learner::classifiers) {
    return failure("--hpredict needs --learner classifiers");
  }
  auto programs = read_all(options.rows);
  if (!programs) return failure(programs.error());
  if (options.evaluate) return evaluate(options, *programs);
  return options.learner ? from_nothing(options, *programs)
                         : from_the_root(options, std::move(*programs));
}

}  // namespace mlwrap::commands
