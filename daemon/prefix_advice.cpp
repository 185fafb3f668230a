#include "daemon/prefix_advice.h"

#include <algorithm>

namespace mlwrap {
namespace {

constexpr size_t kMostRuns = 200'000;
// Precompiling takes so many times as long as one use saves, and starting GCC comes on top.
constexpr double kCostInUses = 4;
constexpr double kFixedCostUs = 50'000;
// Loading, and the daemon's work.
constexpr double kUseCostUs = 25'000;

}  // namespace

void PrefixAdviser::learn(const std::string& key, const std::string& unit, double lost_us,
                          double base_us) {
  if (runs_.size() >= kMostRuns) runs_.clear();
  const size_t id = std::hash<std::string>()(unit);
  Run& run = runs_.try_emplace(key, id).first->second;
  run.shared |= run.first_unit != id;
  run.lost_us += std::max(0.0, lost_us - kUseCostUs);
  run.cost_us = base_us + (kCostInUses * lost_us) + kFixedCostUs;
}

bool PrefixAdviser::pays(const std::string& key) const {
  const auto run = runs_.find(key);
  return run != runs_.end() && run->second.shared && run->second.lost_us > run->second.cost_us;
}

std::shared_ptr<void> PrefixAdviser::claim(const std::string& key) {
  Run& run = runs_[key];
  if (!run.maker.expired()) return nullptr;
  auto token = std::make_shared<bool>();
  run = {.maker = token};
  return token;
}

}  // namespace mlwrap
