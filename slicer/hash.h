// The slicer's fingerprints. They have 64 bits, and guard against accidents, not against attacks.
#pragma once

#include <cstdint>
#include <string_view>

namespace mlwrap::slicer {

using Hash = uint64_t;

Hash hash_of(std::string_view bytes);

// Order matters.
constexpr Hash mix(Hash one, Hash other) {
  const auto product =
      static_cast<__uint128_t>(one ^ 0xa0761d6478bd642f) * (other ^ 0xe7037ed1a0b428db);
  return static_cast<Hash>(product >> 64) ^ static_cast<Hash>(product);
}

template <class... More>
  requires(sizeof...(More) > 1)
constexpr Hash mix(Hash sum, More... more) {
  ((sum = mix(sum, more)), ...);
  return sum;
}

}  // namespace mlwrap::slicer
