// What the daemon logs of one compile. `explain` shows it, and `train` learns from it.
#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "base/counters.h"
#include "predictor/decide.h"

namespace mlwrap {

// Stored: append, and never renumber.
enum class Ending : uint8_t { compiled, failed, retried, no_plugin, count };

// What became of a unit's slice. The sizes are zero if it was not found.
struct SliceRecord {
  struct Sizes {
    uint64_t whole = 0;
    uint64_t needed = 0;
    // With what had not been vetted.
    uint64_t compiled = 0;

    static auto fields(auto& self) { return std::tie(self.whole, self.needed, self.compiled); }
  };

  // Why it was not found before the compile.
  std::string refusal;
  // GCC read the slice in place of the files.
  bool compiled = false;
  // The result was restored because the slice was unchanged.
  bool hit = false;
  // The unit is not to be sliced next time.
  bool spoiled = false;
  uint64_t finding_us = 0;
  // Measured only if the slice was not found before the compile.
  uint64_t header_bytes = 0;
  Sizes passages;
  Sizes tokens;
  uint64_t tokens_recalled = 0;
  std::vector<uint32_t> manifest;

  static auto fields(auto& self) {
    return std::tie(self.refusal, self.compiled, self.hit, self.spoiled, self.finding_us,
                    self.header_bytes, self.passages, self.tokens, self.tokens_recalled,
                    self.manifest);
  }
};

// A stored format: a change to it, or to the tables of features and properties, needs a new
// version and a migration (docs/formats/databases.md).
struct CompileRecord {
  uint64_t unix_us = 0;
  std::string source;
  std::string output;
  Policy policy = Policy::full;
  std::string origin;
  std::string model_id;
  std::string choosers_id;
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
  SliceRecord slice;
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
    Mode mode = with_guards(decisions[function].mode, outcome.functions[function].guards);
    mode.extras = outcome.functions[function].extras;
    return mode;
  }

  static auto fields(auto& self) {
    return std::tie(self.unix_us, self.source, self.output, self.policy, self.origin, self.model_id,
                    self.choosers_id, self.profile_id, self.ending, self.discarded_messages,
                    self.wall_us, self.entry, self.restored, self.miss, self.unstored, self.slice,
                    self.facts, self.decisions, self.outcome);
  }
};

}  // namespace mlwrap
