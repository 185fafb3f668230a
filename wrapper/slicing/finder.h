// Finds a compile's slice, with what the compiler says about itself and what the shelf holds.
#pragma once

#include "cache/call.h"
#include "daemon/client.h"
#include "integrations/gcc/slicing.h"
#include "slicer/slicer.h"

namespace mlwrap {

class SliceFinder {
 public:
  // The arguments must outlive it, and it the slice. `limit` is the cache's; with none, nothing is
  // stored.
  SliceFinder(const Command& command, const cache::Call& call, const gcc::SliceOptions& options,
              const StateFolder& folder, DaemonClient& daemon, std::optional<uint64_t> limit);

  // The error says why there is none.
  Result<std::unique_ptr<slicer::Slice>> find(Policy policy);
  // Leaves the slice's work to later units.
  void shelve(const slicer::Slice& slice, std::vector<slicer::Hash> vetted);

  // The time in the compiler, which later units need not spend again.
  [[nodiscard]] uint64_t probing_us() const { return probing_us_; }

 private:
  protocol::Recalled facts();
  Arguments answers(const Arguments& questions);
  Result<Finished> run_probe(const Command& probe);

  const Command& command_;
  const cache::Call& call_;
  const gcc::SliceOptions& options_;
  DaemonClient& daemon_;
  std::optional<uint64_t> limit_;
  slicer::Shelf shelf_;
  uint64_t probing_us_ = 0;
};

}  // namespace mlwrap
