// Compares the ways to choose extras, on instances that they have not learned from.
#pragma once

#include "predictor/extras/learning.h"

namespace mlwrap {

struct Score {
  // Over the compiler's own choice: the geometric mean of the functions' speed-ups, less 1. A
  // function's is the product of those that its loops gave it one at a time.
  double gain = 0;
  // Of the signed-rank test.
  double p = 1;

  // From the logarithms of the speed-ups.
  static Score of(const std::vector<double>& gains);
  [[nodiscard]] bool is_significant() const;
};

enum class Method : uint8_t {
  heuristic,
  one_setting,
  hand_written,
  generated,
  mutated,
  true_cluster,
  oracle,
  count
};

struct MethodRow {
  Method id;
  std::string_view name;
  std::string_view help;
};

inline constexpr std::array kMethods{
    MethodRow{Method::heuristic, "heuristic", "GCC's heuristic"},
    MethodRow{Method::one_setting, "one_setting", "One setting for all"},
    MethodRow{Method::hand_written, "hand_written", "Hand-written features"},
    MethodRow{Method::generated, "generated", "Generated features"},
    MethodRow{Method::mutated, "mutated", "Generated and mutated"},
    MethodRow{Method::true_cluster, "true_cluster", "Best of the true cluster"},
    MethodRow{Method::oracle, "oracle", "Oracle"},
};
static_assert(follows_its_enum(kMethods));

using Scores = std::array<Score, kMethods.size()>;

// Leaves out each group in turn; `groups` has one for each instance, and two or more in all.
Result<Scores> cross_validate(const Instances& instances, const FeatureSet& features,
                              std::span<const size_t> groups);

// Nothing if it chooses an order that the instances were not tried with.
std::optional<Score> judge(const Instances& instances, const Chooser& chooser);

}  // namespace mlwrap
