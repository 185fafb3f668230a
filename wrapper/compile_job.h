// The steps of one compile that involve the daemon.
#pragma once

#include "base/settings.h"
#include "integrations/gcc/command_line.h"
#include "wrapper/attempt.h"
#include "wrapper/find_compiler.h"

namespace mlwrap {

class CompileJob {
 public:
  CompileJob(const Command& command, const gcc::Compile& compile, const Settings& settings,
             const StateFolder& folder, Counters& counters)
      : command_(command),
        compile_(compile),
        settings_(settings),
        counters_(counters),
        daemon_(folder, settings.number(Setting::idle_seconds)) {}

  // Tells the daemon of the compile, and learns how to run it.
  tl::expected<void, Counter> open();
  Result<Attempt> attempt();
  // Logs and counts.
  void record(const Attempt& attempt, bool retried);

 private:
  [[nodiscard]] Means means() const;
  void count(const Attempt& attempt);

  const Command& command_;
  const gcc::Compile& compile_;
  const Settings& settings_;
  Counters& counters_;
  DaemonClient daemon_;
  protocol::Opening opening_;
};

}  // namespace mlwrap
