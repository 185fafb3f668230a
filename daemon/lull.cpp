#include "daemon/lull.h"

namespace mlwrap {
namespace {

constexpr auto kLeastSilence = std::chrono::seconds(1);
// Each is a process that sleeps.
constexpr size_t kMostQueued = 64;

Lull::Ticket issue(std::weak_ptr<void>& holder) {
  if (!holder.expired()) return nullptr;
  auto ticket = std::make_shared<bool>();
  holder = ticket;
  return ticket;
}

}  // namespace

void Lull::end_call() {
  --calls_;
  last_call_ = std::chrono::steady_clock::now();
}

Lull::Ticket Lull::enqueue(const std::string& work) {
  return queued() < kMostQueued ? issue(queue_[work]) : nullptr;
}

Lull::Ticket Lull::take_turn() {
  const bool silent = calls_ == 0 && std::chrono::steady_clock::now() - last_call_ >= kLeastSilence;
  return silent ? issue(turn_) : nullptr;
}

size_t Lull::queued() {
  std::erase_if(queue_, [](const auto& entry) { return entry.second.expired(); });
  return queue_.size();
}

}  // namespace mlwrap
