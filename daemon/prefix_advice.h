// Decides from the timings of earlier compiles when a run of includes that units share is worth
// precompiling: once that would already have paid, and the build has saved enough to afford it.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <unordered_map>

namespace mlwrap {

class PrefixAdviser {
 public:
  // `unit` did without the run, and so lost this time. What it did load took `base_us` to make.
  void learn(const std::string& key, const std::string& unit, double lost_us, double base_us);
  // A call has ended.
  void earn(uint64_t saved_us, uint64_t compile_us);
  [[nodiscard]] bool pays(const std::string& key) const;

  // While the result lives, nobody else is to make it. Null if somebody already does.
  std::shared_ptr<void> claim(const std::string& key);

 private:
  struct Run {
    size_t first_unit = 0;
    bool shared = false;
    double lost_us = 0;
    double cost_us = 0;
    std::weak_ptr<void> maker{};
  };

  [[nodiscard]] double credit_us() const;

  std::unordered_map<std::string, Run> runs_;
  double credit_us_ = 0;
  std::chrono::steady_clock::time_point last_earned_;
};

}  // namespace mlwrap
