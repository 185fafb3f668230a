#pragma once

#include <chrono>

namespace mlwrap {

// For when something happened. It may jump either way, so durations take a Stopwatch.
inline uint64_t unix_us() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

class Stopwatch {
 public:
  [[nodiscard]] uint64_t elapsed_us() const {
    return (std::chrono::steady_clock::now() - start_) / std::chrono::microseconds(1);
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace mlwrap
