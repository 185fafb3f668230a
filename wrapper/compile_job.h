// The steps of one compile that involve the daemon.
#pragma once

#include "base/settings.h"
#include "integrations/gcc/cache_call.h"
#include "wrapper/attempt.h"
#include "wrapper/find_compiler.h"
#include "wrapper/prefix_job.h"
#include "wrapper/slicing/slice_job.h"
#include "wrapper/xl_job.h"

namespace mlwrap {

class CompileJob {
 public:
  // `source` is the real path.
  CompileJob(const Command& command, const gcc::Compile& compile, const std::string& source,
             const Settings& settings, const StateFolder& folder, Counters& counters);

  // Tells the daemon of the compile. Gives the messages of a result that it has restored; else it
  // has learnt how to compile.
  std::expected<std::optional<Finished>, Counter> look_up();
  // After a miss. Gives the messages of a result that it has restored.
  std::optional<Finished> look_up_slice();
  Result<Attempt> attempt();
  // With nothing of ours but the tracer, so that even a unit that needs a retry is stored.
  Result<Attempt> attempt_plainly();
  // Stores, logs and counts. `retry` is the run whose result stands in for the attempt's, if any.
  void record(const Attempt& attempt, std::optional<Counter> doubt, const Attempt* retry);

 private:
  void prepare_for_xl();
  std::expected<void, Counter> open();
  std::expected<Finished, Cause> restore();
  [[nodiscard]] std::optional<cache::Outputs> outputs_of(const std::string& entry) const;
  Finished count_hit(cache::Outputs outputs, uint64_t saved_us);
  [[nodiscard]] size_t trace_room() const;
  [[nodiscard]] Means means() const;
  std::optional<Attempt> attempt_elsewhere(const std::vector<slicer::Page>& pages);
  void gather(const Attempt& attempt, const Attempt& kept, protocol::Finish& report);
  void count(const Attempt& attempt);

  const Command& command_;
  const gcc::Compile& compile_;
  const Settings& settings_;
  const StateFolder& folder_;
  Counters& counters_;
  protocol::Begin begin_;
  DaemonClient daemon_;
  cache::Destinations destinations_;
  cache::Leads leads_;

  protocol::Opening opening_;
  std::optional<XlJob> xl_;
  std::optional<PrefixJob> prefix_;
  std::optional<SliceJob> slicing_;
  // If there is no such job.
  std::string not_sliced_;
  protocol::Farming farming_ = protocol::Farming::untried;
  // Why no worker compiled it.
  std::string kept_here_;
};

}  // namespace mlwrap
