// The daemon's line to one remote: errands that are under way, and whether to send more.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "base/counters.h"
#include "remote/courier.h"

namespace mlwrap {

// Runs the function on the daemon's thread. Any thread may call it.
using Post = std::function<void(std::function<void()>)>;

// Keeps a remote that has failed out of the way, for twice as long each time.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  void fail();
  void succeed() { *this = {}; }
  [[nodiscard]] bool is_over() const { return Clock::now() >= until_; }

 private:
  Clock::duration pause_{};
  Clock::time_point until_{};
};

class RemoteLine {
 public:
  using Handler = std::function<void(const remote::Receipt&)>;

  // The references must outlive it. The file `mark` tells the next daemon of a timeout.
  RemoteLine(const remote::Address& address, Counters& counters, const Post& post,
             std::string mark);
  RemoteLine(const RemoteLine&) = delete;
  RemoteLine& operator=(const RemoteLine&) = delete;
  ~RemoteLine() { close(); }

  // The handler is called once, later, unless the line is closed first.
  void send(remote::Errand errand, Handler handler);
  // The same, and a failure takes the line down.
  void read(remote::Task task, const std::string& label, Handler handler);

  // Nothing is to be read while it is down. `tend` finds out when it is back, so no compile has to.
  [[nodiscard]] bool is_up() const { return up_; }
  // A look-up has waited in vain.
  void time_out();
  // How long to wait for a sign that it works: only a moment, if it has been silent since a
  // timeout.
  [[nodiscard]] std::chrono::milliseconds patience() const;
  void hear() { timed_out_ = false; }
  // A look-up has come in time.
  void trust() { backoff_.succeed(); }
  void tend();
  void close();

 private:
  void take_down();
  void start_courier();
  void deliver(const remote::Receipt& receipt);
  void lose_courier();

  const remote::Address& address_;
  Counters& counters_;
  const Post& post_;
  const std::string mark_;
  bool timed_out_ = false;
  std::shared_ptr<remote::Courier> courier_;
  std::jthread listener_;
  std::map<uint64_t, Handler> handlers_;
  uint64_t last_id_ = 0;
  bool up_ = true;
  bool probing_ = false;
  Backoff backoff_;
};

}  // namespace mlwrap
