#include "predictor/extras/clusters.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "predictor/dice.h"

namespace mlwrap {
namespace {

constexpr int kStarts = 8;
constexpr int kMostMoves = 100;
// Means of gains that are all 0 may be off by a rounding.
constexpr float kLeastGain = 1e-4F;

using Points = std::span<const Gains* const>;

// Squared.
double distance(const Gains& one, const Gains& other) {
  float sum = 0;
  for (size_t i = 0; i < one.size(); ++i) sum += (one[i] - other[i]) * (one[i] - other[i]);
  return sum;
}

// The centre's place, and the distance to it.
std::pair<size_t, double> nearest_of(const std::vector<Gains>& centres, const Gains& gains) {
  std::pair<size_t, double> best{0, HUGE_VAL};
  for (size_t c = 0; c < centres.size(); ++c) {
    if (const double away = distance(centres[c], gains); away < best.second) best = {c, away};
  }
  return best;
}

// k-means++: an instance is drawn by its distance from the centres so far.
std::vector<Gains> first_centres(Points instances, size_t most, Dice& dice) {
  std::vector<Gains> centres{*instances[dice.below(instances.size())]};
  while (centres.size() < most) {
    std::vector<double> sums;
    for (const Gains* gains : instances)
      sums.push_back((sums.empty() ? 0 : sums.back()) + nearest_of(centres, *gains).second);
    if (sums.back() <= 0) break;
    centres.push_back(
        *instances[std::ranges::upper_bound(sums, dice.share() * sums.back()) - sums.begin()]);
  }
  return centres;
}

// Moves each centre to the mean of its members. Gives the sum of their distances before the move.
double move_centres(std::vector<Gains>& centres, Points instances) {
  std::vector<Gains> sums(centres.size(), Gains(centres.front().size()));
  std::vector<float> members(centres.size());
  double spread = 0;
  for (const Gains* gains : instances) {
    const auto [centre, away] = nearest_of(centres, *gains);
    spread += away;
    ++members[centre];
    std::ranges::transform(sums[centre], *gains, sums[centre].begin(), std::plus());
  }
  for (size_t c = 0; c < centres.size(); ++c) {
    if (members[c] > 0)
      std::ranges::transform(sums[c], centres[c].begin(),
                             [&](float sum) { return sum / members[c]; });
  }
  return spread;
}

}  // namespace

Choice best_of(const Gains& gains) {
  const auto best = std::ranges::max_element(gains);
  return best != gains.end() && *best > kLeastGain ? Choice(best - gains.begin()) : std::nullopt;
}

Clusters::Clusters(Points instances, size_t most) {
  Dice dice(1);
  double least_spread = HUGE_VAL;
  for (int start = 0; start < kStarts; ++start) {
    std::vector<Gains> centres = first_centres(instances, most, dice);
    double spread = HUGE_VAL;
    for (int round = 0; round < kMostMoves; ++round) {
      const double before = std::exchange(spread, move_centres(centres, instances));
      if (spread >= before) break;
    }
    if (spread >= least_spread) continue;
    least_spread = spread;
    centres_ = std::move(centres);
  }
}

size_t Clusters::nearest(const Gains& gains) const { return nearest_of(centres_, gains).first; }

}  // namespace mlwrap
