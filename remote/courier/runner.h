// Runs a batch of errands on a store.
#pragma once

#include "remote/courier/store.h"

namespace mlwrap::remote {

class Runner {
 public:
  explicit Runner(const Address& address);

  // Either all of them write, or none. The receipts are in their order.
  Result<std::vector<Receipt>> run(std::vector<Errand>& errands);

 private:
  Result<std::vector<Receipt>> read(const std::vector<Errand>& errands);
  Result<std::vector<Receipt>> write(std::vector<Errand>& errands);
  [[nodiscard]] Item sealed(const std::string& label, std::string_view value) const;

  const Address& address_;
  // Null if the URL is malformed.
  std::unique_ptr<Store> store_;
};

constexpr bool writes(Task task) { return task == Task::put || task == Task::upload; }

}  // namespace mlwrap::remote
