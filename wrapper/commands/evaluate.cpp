// `mlwrap train --evaluate`
#include "predictor/evaluate.h"

#include <print>

#include "base/json_file.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

using Contestants = std::vector<Contestant>;

Json to_json(const Summary& summary) {
  return {{"speedup", summary.speedup},
          {"mean_slowdown", summary.mean_slowdown},
          {"worst_slowdown", summary.worst_slowdown}};
}

Json to_json(const Contestants& contestants, Programs programs) {
  Json all = Json::object();
  for (const auto& [name, estimates, errors, curve] : contestants) {
    Json& json = all[name] = estimates.empty() ? Json::object() : to_json(Summary::of(estimates));
    for (const auto& [program, estimate] : std::views::zip(programs, estimates)) {
      json["programs"].push_back(
          {{"name", program.name}, {"speedup", estimate.speedup}, {"slowdown", estimate.slowdown}});
    }
    for (const Summary& point : curve) json["curve"].push_back(to_json(point));
    if (!errors) continue;
    for (const PropertyRow& row : kProperties) {
      json["false_negatives"][std::string(row.name)] = errors->false_negatives(row.id);
      json["false_positives"][std::string(row.name)] = errors->false_positives(row.id);
    }
  }
  return all;
}

// One line of a table that has a column for each of the contestants.
void print_line(std::string_view label, auto& contestants, const auto& cell) {
  std::print("{:<20.20}", label);
  for (const Contestant& contestant : contestants) std::print("{:>16}", cell(contestant));
  std::println();
}

std::string title_of(const Contestant& contestant) { return contestant.name; }

void print_estimates(const Contestants& all, Programs programs) {
  auto shown =
      all | std::views::filter([](const Contestant& one) { return !one.estimates.empty(); });
  const auto cell = [](double speedup, double slowdown) {
    return std::format("{:.2f}x {:+6.2f}%", speedup, 100 * slowdown);
  };
  std::println("Compile speed and extra run time, estimated from the rows:\n");
  print_line("program", shown, title_of);
  for (size_t p = 0; p < programs.size(); ++p) {
    print_line(programs[p].name, shown, [&](const Contestant& one) {
      return cell(one.estimates[p].speedup, one.estimates[p].slowdown);
    });
  }
  print_line("mean", shown, [&](const Contestant& one) {
    const Summary summary = Summary::of(one.estimates);
    return cell(summary.speedup, summary.mean_slowdown);
  });
}

void print_errors(const Contestants& all) {
  auto shown =
      all | std::views::filter([](const Contestant& one) { return one.errors.has_value(); });
  std::println("\nFalse negatives and false positives, as shares of the hot functions:\n");
  print_line("property", shown, title_of);
  for (const PropertyRow& row : kProperties) {
    print_line(row.name, shown, [&](const Contestant& one) {
      return std::format("{:.1f}% {:5.1f}%", 100 * one.errors->false_negatives(row.id),
                         100 * one.errors->false_positives(row.id));
    });
  }
}

void print_curves(const Contestants& all) {
  for (const Contestant& contestant : all) {
    if (!contestant.curve.empty()) std::println("\nOther budgets for {}:\n", contestant.name);
    for (const auto& [speedup, mean, worst] : contestant.curve) {
      std::println("{:.2f}x {:+6.2f}%, at worst {:+6.2f}%", speedup, 100 * mean, 100 * worst);
    }
  }
}

Result<Contestants> run_contest(const TrainOptions& options, Programs programs) {
  if (options.model.empty()) {
    return check_trainable(programs).transform(
        [&] { return evaluate_learners(programs, options.budget_percent / 100); });
  }
  return Context::open()
      .and_then([&](const Context& context) { return context.model(options.model); })
      .transform([&](const Model& model) { return evaluate_model(programs, model); });
}

}  // namespace

Result<> evaluate(const TrainOptions& options, Programs programs) {
  return run_contest(options, programs).transform([&](const Contestants& contestants) {
    if (options.json) return std::print("{}", to_text(to_json(contestants, programs)));
    print_estimates(contestants, programs);
    print_errors(contestants);
    print_curves(contestants);
  });
}

}  // namespace mlwrap::commands
