// Sends a compile to a worker through the prefix command, and takes the result only if it is what
// a compile here would have given (docs/distcc.md).
#pragma once

#include "integrations/gcc/command_line.h"
#include "wrapper/attempt.h"
#include "wrapper/farm/job.h"

namespace mlwrap::farm {

// All must outlive it.
struct Dispatch {
  const std::string& prefix;
  const Command& command;
  const gcc::Compile& compile;
  const protocol::Begin& begin;
  const protocol::Opening& opening;
  const cache::Destinations& destinations;
  DaemonClient& daemon;

  // Writes the outputs. The error is why the compile must run here after all. `pages` are the
  // slice's, if there is one.
  [[nodiscard]] std::expected<Attempt, Yield> attempt(const Means& means,
                                                      const std::vector<slicer::Page>& pages) const;

 private:
  [[nodiscard]] Result<Job> job_for(const Means& means) const;
  Result<> scout(const std::vector<slicer::Page>& pages, Job& job, Attempt& attempt) const;
  [[nodiscard]] std::vector<cache::SideFile> advice() const;
  [[nodiscard]] Yield send(const Job& job) const;
  Result<> accept(Yield& yield, Attempt& attempt) const;
};

}  // namespace mlwrap::farm
