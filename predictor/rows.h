// Training rows: what is known of each function of a program (docs/formats/rows.md).
#pragma once

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/extras/speedups.h"
#include "predictor/unit.h"

namespace mlwrap {

// A function needs a step if it loses more than this share of its run time without it.
inline constexpr double kRunTolerance = 0.005;

// What the search found for a hot function. Losses are shares of its run time with every pass.
struct Finding {
  Mode best = kFullMode;
  // Of leaving out each step, when its turn came.
  PerStep<float> losses{};
  // Of the built-in modes.
  std::array<float, kTiers.size()> tier_losses{};
  float best_loss = 0;

  static auto fields(auto& self) {
    return std::tie(self.best, self.losses, self.tier_losses, self.best_loss);
  }
};

struct Row {
  std::string symbol;
  Features features;
  // Of the program's run time; negative if unknown.
  float share = -1;
  GuardSet guards = 0;
  // From a compile in which every pass ran and the function was watched; else no effects.
  uint32_t mandatory_us = 0;
  PerStep<uint32_t> step_us{};
  std::vector<Effect> effects{};
  std::optional<Finding> finding{};
  std::optional<Speedups> speedups{};
  // More inputs for the heat, which are only tried out and never stored.
  std::vector<float> generated{};

  static Row of(const FunctionFacts& facts, const FunctionOutcome& outcome);
};

struct Program {
  std::string name;
  // CPU time that no mode can shorten: of the front end, the early passes and inlining.
  uint64_t fixed_us = 0;
  std::vector<Row> rows;
  // Its costs are times, not counts of instructions.
  bool timed = false;
};

using Programs = std::span<const Program>;

inline auto all_rows(Programs programs) {
  return programs | std::views::transform(&Program::rows) | std::views::join;
}

// Stands for all the functions with that `measured_name`. Null if there is none.
Row* largest_row_named(Program& program, const std::string& name);

std::string format_rows(const Program& program);
std::string format_rows(Programs programs);

// Joins the programs of one name. Of the rows for one function the first counts, and only so many
// rows in all.
std::vector<Program> merged(std::vector<Program> programs, size_t most_rows);

// Files may be joined, so there can be several programs. `path` only names the file in errors.
Result<std::vector<Program>> parse_rows(const std::string& path, std::string_view text);
Result<std::vector<Program>> read_rows(const std::string& path);

}  // namespace mlwrap
