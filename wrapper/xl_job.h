// IBM XL's part in a compile: what the plugin does inside GCC is done before and after it.
#pragma once

#include "base/scratch.h"
#include "integrations/xl/levels.h"
#include "wrapper/attempt.h"

namespace mlwrap {

class XlJob {
 public:
  XlJob(const Command& command, const gcc::Compile& compile, std::string hmod_option)
      : command_(command), compile_(compile), hmod_option_(std::move(hmod_option)) {}

  // Asks for the plan, and compiles with its levels.
  Result<Attempt> attempt(const Means& means, DaemonClient& daemon);

  // Takes out of a compile's trace what has no bearing on its result.
  void sift(std::vector<cache::Event>& events);

 private:
  const Finished& preprocessed(size_t trace_bytes);
  std::optional<xl::Levels> choose_levels(const Means& means, DaemonClient& daemon,
                                          bool& lost_daemon);
  Result<Command> command_with(const xl::Levels& levels);
  Result<> clean_dependency_files();

  const Command& command_;
  const gcc::Compile& compile_;
  std::string hmod_option_;
  std::optional<Finished> preprocessed_;
  std::optional<cache::Trace> preprocessing_;
  // Holds the pragmas and the modes, if there are any.
  std::optional<Scratch> folder_;
  Arguments cleaned_;
};

}  // namespace mlwrap
