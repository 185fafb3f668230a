// The messages between a client and the daemon (docs/formats.md). A compile goes:
//
//   Hello, Begin -> Opening      then, from the plugin, UnitFacts -> UnitPlan      Finish -> Done
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "predictor/compile_record.h"

namespace mlwrap::protocol {

// Raise it with any change to a message.
inline constexpr uint32_t kProtocolVersion = 1;

// Opens every connection, and is answered only by a Refusal. These two never change.
struct Hello {
  static constexpr uint8_t kKind = 'H';
  std::string version;
  // Equal for processes to which a path means the same file.
  std::string view;

  static Hello own();
  static auto fields(auto& self) { return std::tie(self.version, self.view); }
};

struct Refusal {
  static constexpr uint8_t kKind = 'X';
  std::string cause;

  static auto fields(auto& self) { return std::tie(self.cause); }
};

// What a compiler was found to accept.
struct CompilerSupport {
  static constexpr uint8_t kKind = 'C';
  bool probed = false;
  bool plugin = false;
  bool preload = false;
  bool cheap_flags = false;

  static auto fields(auto& self) {
    return std::tie(self.probed, self.plugin, self.preload, self.cheap_flags);
  }
};

// All paths are absolute; those of unset settings are empty.
struct Begin {
  static constexpr uint8_t kKind = 'B';
  // Differs whenever the compiler's support might.
  std::string compiler;
  std::string source;
  std::string output;
  Policy policy = Policy::full;
  std::string profile;
  std::string modes;
  std::string model;

  static auto fields(auto& self) {
    return std::tie(self.compiler, self.source, self.output, self.policy, self.profile, self.modes,
                    self.model);
  }
};

struct Opening {
  static constexpr uint8_t kKind = 'O';
  // A fault in the profile, the modes or the model.
  std::string error;
  // If not `probed`, the client probes and sends the result, which has no answer.
  CompilerSupport support;
  // The unit needed a retry before, so it gets every pass now.
  bool remembered = false;
  uint32_t heap_percent = 0;

  static auto fields(auto& self) {
    return std::tie(self.error, self.support, self.remembered, self.heap_percent);
  }
};

struct Finish {
  static constexpr uint8_t kKind = 'F';
  Ending ending = Ending::compiled;
  // The compiler printed something after it had been given the plan.
  bool late_message = false;
  std::string discarded_messages;
  uint64_t wall_us = 0;
  UnitOutcome outcome;

  static auto fields(auto& self) {
    return std::tie(self.ending, self.late_message, self.discarded_messages, self.wall_us,
                    self.outcome);
  }
};

struct Done {
  static constexpr uint8_t kKind = 'D';
  uint64_t saved_us = 0;

  static auto fields(auto& self) { return std::tie(self.saved_us); }
};

// Asks for the last compile that had this source or output. Answered by Records.
struct Explain {
  static constexpr uint8_t kKind = 'E';
  std::string path;

  static auto fields(auto& self) { return std::tie(self.path); }
};

// Answered by Records, which are empty at the end of the log.
struct ReadLog {
  static constexpr uint8_t kKind = 'L';
  uint64_t position = 0;

  static auto fields(auto& self) { return std::tie(self.position); }
};

struct Records {
  static constexpr uint8_t kKind = 'R';
  std::vector<CompileRecord> records;
  uint64_t next_position = 0;

  static auto fields(auto& self) { return std::tie(self.records, self.next_position); }
};

struct AskStatus {
  static constexpr uint8_t kKind = '?';

  static auto fields(auto& /*self*/) { return std::tie(); }
};

struct Status {
  static constexpr uint8_t kKind = 'S';
  uint64_t cpu_us = 0;
  uint64_t peak_rss_kb = 0;
  uint64_t logged_compiles = 0;

  static auto fields(auto& self) {
    return std::tie(self.cpu_us, self.peak_rss_kb, self.logged_compiles);
  }
};

// Whether the other end of a Unix socket is a process of our own user.
bool is_own_user(int socket);

}  // namespace mlwrap::protocol
