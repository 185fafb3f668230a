// A connection to the daemon. Every wait is bounded.
#pragma once

#include <functional>
#include <optional>

#include "base/counters.h"
#include "base/frame.h"
#include "base/state_folder.h"
#include "daemon/protocol.h"

namespace mlwrap {

class DaemonClient {
 public:
  // Starts the daemon if none runs, unless `idle_seconds` is absent.
  DaemonClient(const StateFolder& folder, std::optional<uint32_t> idle_seconds,
               const protocol::Hello& hello = protocol::Hello::own());

  // Once one exchange has failed, all later ones fail at once.
  std::optional<Frame> exchange(const Frame& request);

  using Relay = std::function<std::optional<Frame>(const Frame&)>;
  Relay relay() { return std::bind_front(&DaemonClient::exchange, this); }

  template <class Reply, class Request>
  std::optional<Reply> ask(const Request& request) {
    return exchange(Frame::of(request)).value_or(Frame{}).template as<Reply>();
  }

  // Visits the logged compiles from `position` on, and moves it past them.
  Result<> read_log(uint64_t& position, const std::function<void(CompileRecord)>& visit);

  // For a message that has no answer.
  void tell(const Frame& message);

  // Why the last exchange failed.
  [[nodiscard]] Counter trouble() const { return trouble_; }
  [[nodiscard]] std::unexpected<std::string> as_failure() const {
    return failure(std::string(kCounters[index_of(trouble_)].help));
  }

 private:
  // Gives the trouble, if no connection came about.
  std::optional<Counter> reach(std::optional<uint32_t> idle_seconds);
  bool connect();
  void set_patience(int milliseconds);
  void give_up(Counter trouble);

  const StateFolder& folder_;
  Descriptor socket_;
  // Sent with the first message.
  std::string greeting_;
  Counter trouble_ = Counter::no_daemon;
};

}  // namespace mlwrap
