#include "predictor/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace mlwrap {

double trimmed_mean(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const auto cut = std::ssize(values) / 10;
  return std::reduce(values.begin() + cut, values.end() - cut) /
         static_cast<double>(std::ssize(values) - (2 * cut));
}

double signed_rank_p(std::vector<double> differences) {
  std::erase(differences, 0.0);
  if (differences.empty()) return 1;
  std::ranges::sort(differences, {}, [](double one) { return std::abs(one); });
  double signed_sum = 0;
  double squares = 0;
  double below = 0;
  const auto tie = [](double one, double other) { return std::abs(one) == std::abs(other); };
  for (const auto tied : differences | std::views::chunk_by(tie)) {
    const auto count = static_cast<double>(tied.size());
    const double rank = below + ((count + 1) / 2);
    for (const double one : tied) signed_sum += std::copysign(rank, one);
    squares += count * rank * rank;
    below += count;
  }
  // The 1 makes up for the sum being whole numbers.
  return std::erfc(std::max(std::abs(signed_sum) - 1, 0.0) / std::sqrt(2 * squares));
}

}  // namespace mlwrap
