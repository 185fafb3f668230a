#pragma once

#include <random>

namespace mlwrap {

// Unlike the standard distributions, this gives the same in every library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // From 0 up to 1.
  double share() { return static_cast<double>(engine_() >> 11) / static_cast<double>(1ULL << 53); }
  size_t below(size_t limit) { return engine_() % limit; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace mlwrap
