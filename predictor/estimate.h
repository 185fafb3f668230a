// What a choice of modes would cost a program, worked out from its training rows without a build.
#pragma once

#include "predictor/model.h"
#include "predictor/rows.h"

namespace mlwrap {

// One for each of a program's rows, before the guards.
using Modes = std::vector<Mode>;

Modes modes_from(const Model& model, const Program& program);
// What the search found for the hot functions, and `bare` for the others.
Modes oracle_modes(const Program& program);

// Against the plain compiler.
struct Estimate {
  double speedup = 1;
  // Extra run time, as a share.
  double slowdown = 0;
};

Estimate estimate(const Program& program, const Modes& modes);

struct Summary {
  // The geometric mean.
  double speedup = 1;
  double mean_slowdown = 0;
  double worst_slowdown = 0;

  static Summary of(std::span<const Estimate> estimates);
  static Summary of(const Model& model, Programs programs);
};

// The share of run time that `balanced` lets the average program lose.
inline constexpr double kDefaultBudget = 0.01;
// One program may lose this many times what the average one may.
inline constexpr double kWorstBudgets = 3;

// How often a property's value differs from the one that the search found for a hot function.
class Errors {
 public:
  // Rows without a finding do not count.
  void add(const Row& row, const Mode& mode);

  // As shares of the hot functions. A false negative skips a step that was needed.
  [[nodiscard]] double false_negatives(Property id) const { return share(too_low_[index_of(id)]); }
  [[nodiscard]] double false_positives(Property id) const { return share(too_high_[index_of(id)]); }

 private:
  [[nodiscard]] double share(double count) const { return count / std::max(functions_, 1.0); }

  double functions_ = 0;
  std::array<double, kProperties.size()> too_low_{};
  std::array<double, kProperties.size()> too_high_{};
};

}  // namespace mlwrap
