// Remembers for which compiles a worker would be of no use, so that they are not run twice.
#pragma once

#include <unordered_map>

#include "daemon/protocol.h"
#include "daemon/remote_line.h"

namespace mlwrap {

class FarmAdviser {
 public:
  [[nodiscard]] bool stays_here(const std::string& output) const {
    return units_.contains(output) || !backoff_.is_over();
  }

  // `quiet` says that the compile has succeeded with no message.
  void learn(const std::string& output, protocol::Farming farming, bool quiet) {
    using enum protocol::Farming;
    if (farming == done) {
      unfit_in_a_row_ = 0;
      backoff_.succeed();
    }
    if (farming == unfit_worker && ++unfit_in_a_row_ >= kMostUnfitInARow && backoff_.is_over())
      backoff_.fail();
    const auto known = units_.find(output);
    if (known != units_.end() && known->second == noisy_unit && quiet) units_.erase(known);
    if ((farming == noisy_unit || farming == unfit_unit) && units_.size() < kMostUnits)
      units_[output] = farming;
  }

 private:
  static constexpr size_t kMostUnits = 100'000;
  // One worker among several may be the odd one.
  static constexpr size_t kMostUnfitInARow = 4;

  std::unordered_map<std::string, protocol::Farming> units_;
  size_t unfit_in_a_row_ = 0;
  Backoff backoff_;
};

}  // namespace mlwrap
