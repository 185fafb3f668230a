// When each compile and each hit took place, and where its time went (docs/formats/timeline.md).
#pragma once

#include <functional>

#include "base/state_folder.h"
#include "cache/harvest.h"
#include "predictor/compile_record.h"

namespace mlwrap::report {

// Stored: append, and never renumber.
enum class Fate : uint8_t { hit, slice_hit, compiled, retried, failed, count };
enum class Part : uint8_t { cache, slicing, front_end, early_passes, passes, rest, retry, count };

template <class Id>
struct LabelRow {
  Id id;
  std::string_view name;
};

inline constexpr auto kFates = std::to_array<LabelRow<Fate>>({{Fate::hit, "hit"},
                                                              {Fate::slice_hit, "hit by slice"},
                                                              {Fate::compiled, "compiled"},
                                                              {Fate::retried, "retried"},
                                                              {Fate::failed, "failed"}});
static_assert(follows_its_enum(kFates));

// Without the plugin, all of the compiler's time is `rest`.
inline constexpr auto kParts = std::to_array<LabelRow<Part>>({{Part::cache, "cache"},
                                                              {Part::slicing, "slicing"},
                                                              {Part::front_end, "front end"},
                                                              {Part::early_passes, "early passes"},
                                                              {Part::passes, "passes"},
                                                              {Part::rest, "rest of the compiler"},
                                                              {Part::retry, "retry"}});
static_assert(follows_its_enum(kParts));

struct TimedFunction {
  std::string symbol;
  std::string mode;
  Reason reason = Reason::policy;
  GuardSet guards = 0;
  uint64_t us = 0;

  static auto fields(auto& self) {
    return std::tie(self.symbol, self.mode, self.reason, self.guards, self.us);
  }
};

struct TimedHeader {
  std::string path;
  // The front end's time, shared out by size.
  uint64_t us = 0;

  static auto fields(auto& self) { return std::tie(self.path, self.us); }
};

struct TimedCall {
  uint64_t start_us = 0;
  std::string source;
  std::string output;
  Fate fate = Fate::hit;
  Cause miss;
  // They add up to the call's time.
  std::array<uint64_t, kParts.size()> part_us{};
  uint64_t saved_us = 0;
  std::vector<TimedFunction> functions;
  // Only the largest.
  std::vector<TimedHeader> headers;

  // For a call that has just ended.
  static TimedCall of(const CompileRecord& record, uint64_t start_us, uint64_t saved_us,
                      const std::vector<cache::Observation>& inputs,
                      const std::string& working_folder);

  [[nodiscard]] uint64_t total_us() const {
    return std::accumulate(part_us.begin(), part_us.end(), uint64_t{0});
  }
  [[nodiscard]] uint64_t end_us() const { return start_us + total_us(); }

  static auto fields(auto& self) {
    return std::tie(self.start_us, self.source, self.output, self.fate, self.miss, self.part_us,
                    self.saved_us, self.functions, self.headers);
  }
};

class Timeline {
 public:
  // A file that has reached this size is set aside, in place of the one before.
  static constexpr uint64_t kDefaultQuota = uint64_t{96} << 20;

  explicit Timeline(const StateFolder& folder, uint64_t quota = kDefaultQuota)
      : path_(folder.short_path(StateFolder::kTimeline)), quota_(quota) {}

  // Only the daemon may. What cannot be written is dropped.
  void append(const TimedCall& call);

  // Newest first, for as long as `visit` returns true. Damaged records are passed over.
  void read_backwards(const std::function<bool(TimedCall)>& visit) const;

 private:
  std::string path_;
  uint64_t quota_;
  Descriptor file_;
  uint64_t size_ = 0;
};

}  // namespace mlwrap::report
