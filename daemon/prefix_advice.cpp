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
// Huge pages and rarer collections save at least this part of a C++ compile, which no log shows.
constexpr double kUncountedSaving = 0.05;
// What one build has saved is not spent in the next.
constexpr auto kCreditLasts = std::chrono::seconds(30);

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

double PrefixAdviser::credit_us() const {
  return std::chrono::steady_clock::now() - last_earned_ < kCreditLasts ? credit_us_ : 0;
}

void PrefixAdviser::earn(uint64_t saved_us, uint64_t compile_us) {
  credit_us_ = credit_us() + static_cast<double>(saved_us) +
               (kUncountedSaving * static_cast<double>(compile_us));
  last_earned_ = std::chrono::steady_clock::now();
}

bool PrefixAdviser::pays(const std::string& key) const {
  const auto run = runs_.find(key);
  return run != runs_.end() && run->second.shared &&
         std::min(run->second.lost_us, credit_us()) > run->second.cost_us;
}

std::shared_ptr<void> PrefixAdviser::claim(const std::string& key) {
  Run& run = runs_[key];
  if (!run.maker.expired()) return nullptr;
  auto token = std::make_shared<bool>();
  credit_us_ = std::max(0.0, credit_us_ - run.cost_us);
  run = {.maker = token};
  return token;
}

}  // namespace mlwrap
