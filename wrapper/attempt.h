// One run of the compiler with mlwrap's help, and the judgement of what it printed.
#pragma once

#include <memory>
#include <optional>

#include "base/process.h"
#include "daemon/client.h"
#include "daemon/protocol.h"
#include "slicer/overlay.h"

namespace mlwrap {

// Room for two million events.
inline constexpr size_t kTraceBytes = size_t{256} << 20;

// Which of mlwrap's means a compile gets.
struct Means {
  // Its path; empty for none.
  std::string plugin{};
  bool cheap_flags = false;
  bool preload = false;
  // The plugin is to send them.
  bool trees = false;
  // Room for a trace; 0 for none.
  size_t trace_bytes = 0;
  const slicer::Overlay* overlay = nullptr;
};

struct Attempt {
  Finished finished;
  // Absent without the plugin, and if the compiler proper did not reach its end.
  std::optional<UnitOutcome> outcome;
  std::optional<Arguments> quoted_paths;
  Remarks remarks;
  std::vector<CodeTree> trees;
  std::unique_ptr<cache::Trace> trace;
  // How much had been printed when the plugin asked for its plan, if it did.
  std::optional<size_t> printed_before_plan;
  bool plan_skips_passes = false;
  bool lost_daemon = false;
  bool sliced = false;
  // The compiler did not read the files that the slicer had foreseen.
  bool strayed_from_slice = false;
  bool precompiled = false;
  // That may have made a difference.
  bool doubts_prefix = false;
  uint64_t wall_us = 0;
  // Those of a job for a worker. The trace is then of the preprocessor alone.
  std::optional<cache::Outputs> outputs;
  bool ran_elsewhere = false;

  [[nodiscard]] bool tuned() const;
  // What was printed after the plan was given; with no plan, everything.
  [[nodiscard]] std::string late_text() const;
  // Whether a message came from a stage that skipped passes could have influenced.
  [[nodiscard]] bool late_message() const;
};

// Runs the compiler with its output held back, and relays between the plugin and the daemon.
Result<Attempt> attempt_compile(Command command, const Means& means,
                                const DaemonClient::Relay& daemon);

// Handles one message of the plugin's. Returns whether the channel is still of use.
bool relay(int channel, const Finished& so_far, const DaemonClient::Relay& daemon,
           Attempt& attempt);

void count_functions(const Attempt& attempt, Counters& counters);

// Why the user's own command must be run instead, unless status and messages are sure to be the
// plain compiler's.
std::optional<Counter> reason_to_retry(const Attempt& attempt);

}  // namespace mlwrap
