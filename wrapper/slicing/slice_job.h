// The slice's part in one compile that has missed: as a second key, and as what GCC reads.
#pragma once

#include "base/settings.h"
#include "wrapper/attempt.h"
#include "wrapper/slicing/finder.h"

namespace mlwrap {

class SliceJob {
 public:
  // The arguments must outlive it. It asks the daemon whether the slice is worth finding now.
  SliceJob(const Command& command, gcc::SliceOptions options, const protocol::Begin& begin,
           const cache::Destinations& destinations, const StateFolder& folder, DaemonClient& daemon,
           bool always);

  // The answer names an entry if one has the same slice.
  protocol::SliceFound look_up();

  // Makes that entry's outputs right for this call. False if GCC might now say something else.
  bool adopt(cache::Outputs& outputs, const protocol::SliceFound& found);

  // None if GCC is to read the files themselves.
  [[nodiscard]] std::vector<slicer::Page> pages() const;

  // After a compile that has succeeded; the slice may be found only now. `doubted` says that a
  // compile of the slice had to be repeated.
  void conclude(const Attempt& result, bool doubted);
  // Adds what the slicer has looked at, which a compile of the slice does not show.
  void add_inputs(std::vector<cache::Event>& events) const;
  // `result` is the run that was harvested, if one was.
  [[nodiscard]] protocol::SliceReport report(const Attempt* result,
                                             const cache::Harvest& harvest) const;
  // `messages` are those of a result that has been stored.
  void shelve(std::optional<std::string_view> messages);

 private:
  void find();
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::optional<std::string> dependency_text() const;

  const Command& command_;
  const gcc::SliceOptions options_;
  const protocol::Begin& begin_;
  const cache::Destinations& destinations_;
  const StateFolder& folder_;
  DaemonClient& daemon_;
  std::optional<SliceFinder> finder_;
  std::unique_ptr<slicer::Slice> slice_;
  protocol::SliceAdvice advice_;
  SliceRecord record_;
  std::string changes_;
};

}  // namespace mlwrap
