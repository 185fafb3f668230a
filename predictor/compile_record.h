// What the daemon logs of one compile. `explain` shows it, and `train` learns from it.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/counters.h"
#include "predictor/decide.h"

namespace mlwrap {

inline uint64_t unix_us() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

// Stored: append, and never renumber.
enum class Ending : uint8_t { compiled, failed, retried, no_plugin, count };

// A stored format: a change to it, or to the tables of features and properties, needs a new
// version and a migration (docs/formats.md).
struct CompileRecord {
  uint64_t unix_us = 0;
  std::string source;
  std::string output;
  Policy policy = Policy::full;
  std::string origin;
  std::string model_id;
  // Empty with no profile.
  std::string profile_id;
  Ending ending = Ending::compiled;
  // For a retry, the start of what the discarded compile printed.
  std::string discarded_messages;
  uint64_t wall_us = 0;
  // The name of the cache's entry for the result, if it has one.
  std::string entry;
  // A hit, which holds nothing but its time, its paths and the entry.
  bool restored = false;
  Cause miss;
  Cause unstored;
  // These three list the same functions in the same order.
  UnitFacts facts;
  std::vector<Decision> decisions;
  UnitOutcome outcome;

  [[nodiscard]] bool consistent() const {
    return decisions.size() == facts.functions.size() &&
           outcome.functions.size() == facts.functions.size();
  }

  // The mode in which the function was really compiled.
  [[nodiscard]] Mode applied_mode(size_t function) const {
    if (ending == Ending::retried) return kFullMode;
    return with_guards(decisions[function].mode, outcome.functions[function].guards);
  }

  static auto fields(auto& self) {
    return std::tie(self.unix_us, self.source, self.output, self.policy, self.origin, self.model_id,
                    self.profile_id, self.ending, self.discarded_messages, self.wall_us, self.entry,
                    self.restored, self.miss, self.unstored, self.facts, self.decisions,
                    self.outcome);
  }
};

}  // namespace mlwrap
