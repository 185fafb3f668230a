// What the daemon says to one client. It knows messages, not sockets.
#pragma once

#include <map>

#include "base/frame.h"
#include "base/state_folder.h"
#include "daemon/advice_cache.h"
#include "daemon/compile_log.h"

namespace mlwrap {

// All that the clients share.
struct Services {
  explicit Services(const StateFolder& folder) : log(folder.short_path(StateFolder::kLog)) {}

  protocol::Hello identity = protocol::Hello::own();
  CompileLog log;
  AdviceCache advice;
  std::map<std::string, protocol::CompilerSupport> compilers;
  size_t clients = 0;
  // A client of another version has called: make way for its daemon as soon as possible.
  bool outdated = false;
};

class Conversation {
 public:
  struct Response {
    std::optional<Frame> reply{};
    bool hang_up = false;
  };

  explicit Conversation(Services& services) : services_(services) {}

  Response respond(const Frame& request);

  // Work that the client need not wait for. Call it after sending each reply.
  void catch_up();

 private:
  Response greet(const protocol::Hello& hello);
  protocol::Opening begin(const protocol::Begin& request);
  UnitPlan plan(UnitFacts facts);
  protocol::Done finish(protocol::Finish report);
  void update_memory();
  protocol::Records explain(const protocol::Explain& request);
  protocol::Status status();

  Services& services_;
  bool greeted_ = false;
  std::string compiler_;
  std::optional<Advice> advice_;
  // The digest of the source, if the unit is remembered.
  std::optional<std::string> remembered_;
  CompileRecord record_;
  bool late_message_ = false;
  bool finished_ = false;
};

}  // namespace mlwrap
