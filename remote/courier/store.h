// A remote as a map from names to bytes. One thread uses it, and it keeps its connections open.
#pragma once

#include <memory>
#include <span>

#include "remote/courier.h"

namespace mlwrap::remote {

struct Item {
  // 64 hexadecimal digits.
  std::string name;
  std::string bytes{};
  // The server will not take this one, though it may take others.
  bool refused = false;
};

// Each call takes one round trip where it can, and fails if the server is silent for the wait.
class Store {
 public:
  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  // Leaves the bytes of an absent value empty, and may cut short one that is too large.
  virtual Result<> get(std::span<Item> items) = 0;
  virtual Result<> put(std::span<Item> items) = 0;
};

std::unique_ptr<Store> redis_store(const Address& address);
std::unique_ptr<Store> http_store(const Address& address);
std::unique_ptr<Store> folder_store(const Address& address);

}  // namespace mlwrap::remote
