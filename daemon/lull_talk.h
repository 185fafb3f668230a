// The daemon's part in precompiling a unit's includes after the build.
#pragma once

#include "daemon/prefix_visit.h"

namespace mlwrap {

class LullTalk {
 public:
  LullTalk(Services& services, protocol::AwaitLull request)
      : services_(services),
        request_(std::move(request)),
        place_(services.lull.enqueue(request_.key)) {}

  // Nothing while the client has to wait.
  std::optional<protocol::Turn> turn() {
    if (!place_ || services_.outdated) return protocol::Turn{false};
    turn_ = services_.lull.take_turn();
    return turn_ ? std::optional(protocol::Turn{true}) : std::nullopt;
  }

  protocol::PrefixAdvice advise(protocol::AskAboutPrefix question) {
    return prefix_.emplace(services_, request_.begin, std::move(question)).advise({});
  }

  protocol::PrefixAdvice keep(protocol::KeepPrefix made) {
    return prefix_ ? prefix_->keep(std::move(made)) : protocol::PrefixAdvice{};
  }

 private:
  Services& services_;
  const protocol::AwaitLull request_;
  Lull::Ticket place_;
  Lull::Ticket turn_;
  std::optional<PrefixVisit> prefix_;
};

}  // namespace mlwrap
