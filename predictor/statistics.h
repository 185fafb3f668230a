// Whether paired measurements differ, and by how much.
#pragma once

#include <vector>

namespace mlwrap {

// Without the highest tenth and the lowest.
double trimmed_mean(std::vector<double> values);

// Wilcoxon's two-sided test that the differences centre on zero, by the normal approximation.
// Zeros are left out; with nothing else, it gives 1.
double signed_rank_p(std::vector<double> differences);

inline constexpr double kSignificance = 0.05;

}  // namespace mlwrap
