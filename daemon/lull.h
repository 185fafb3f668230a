// The time between builds, in which work that only later builds gain from takes turns.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

namespace mlwrap {

class Lull {
 public:
  // A claim that ends with the last copy of it. Null if it was refused.
  using Ticket = std::shared_ptr<void>;

  void begin_call() { ++calls_; }
  void end_call();

  // Refused if this work is in the queue already, or the queue is full.
  Ticket enqueue(const std::string& work);
  // Refused during a build, and while another has the turn.
  Ticket take_turn();
  size_t queued();

 private:
  size_t calls_ = 0;
  std::chrono::steady_clock::time_point last_call_;
  std::map<std::string, std::weak_ptr<void>> queue_;
  std::weak_ptr<void> turn_;
};

}  // namespace mlwrap
