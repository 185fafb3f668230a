// Which remote a caller uses, and how. It holds secrets, so it travels only over our own sockets.
#pragma once

#include <chrono>
#include <string>
#include <tuple>
#include <vector>

#include "base/settings.h"

namespace mlwrap::remote {

struct Address {
  static constexpr uint8_t kKind = 'a';
  // Empty for no remote.
  std::string url{};
  std::string key{};
  std::string token{};
  std::string certificates{};
  // "NAME=value" entries, for proxies.
  std::vector<std::string> environment{};
  uint32_t wait_ms = 0;
  bool read_only = false;

  static Address of(const Settings& settings);
  [[nodiscard]] std::chrono::milliseconds wait() const {
    return std::chrono::milliseconds(wait_ms);
  }

  auto operator<=>(const Address&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.url, self.key, self.token, self.certificates, self.environment,
                    self.wait_ms, self.read_only);
  }
};

}  // namespace mlwrap::remote
