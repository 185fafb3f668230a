// What the daemon says to one client. It knows messages, not sockets.
#pragma once

#include "base/frame.h"
#include "daemon/compile_talk.h"
#include "daemon/lull_talk.h"

namespace mlwrap {

class Conversation {
 public:
  struct Response {
    std::optional<Frame> reply{};
    // In place of the reply: call it at once, and then at any news, until it gives one.
    std::function<std::optional<Frame>()> later{};
    bool hang_up = false;
  };

  Conversation(Services& services, pid_t client) : services_(services), client_(client) {}

  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  Response respond(const Frame& request);

  // Work that the client need not wait for. Call it after sending each reply.
  void catch_up();

 private:
  Response greet(const protocol::Hello& hello);
  Response begin(protocol::Begin request);
  protocol::Records explain(const protocol::Explain& request);
  protocol::CacheState tend_cache(const protocol::TendCache& request);
  protocol::Status status();

  Services& services_;
  pid_t client_;
  bool greeted_ = false;
  std::optional<CompileTalk> compile_;
  std::optional<LullTalk> lull_;
};

}  // namespace mlwrap
