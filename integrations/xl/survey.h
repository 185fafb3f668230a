// The functions of a preprocessed unit: their features, and what forbids a lower level.
#pragma once

#include "base/result.h"
#include "predictor/relations.h"

namespace mlwrap::xl {

// Under these a function keeps the unit's level, and so do those that it may inline or be inlined
// in.
inline constexpr GuardSet kKeepTheLevel =
    bit(Guard::floating_point) | bit(Guard::assembly) | bit(Guard::constant_test) |
    bit(Guard::error_call) | bit(Guard::intrinsic) | bit(Guard::unusual_frame) |
    bit(Guard::loop_pragma) | bit(Guard::section) | bit(Guard::constant_branch);

struct Survey {
  // The functions that a pragma can name.
  UnitFacts facts;
  // One set for each. Any guard at all forbids level 0.
  std::vector<GuardSet> guards;
  std::vector<Call> calls;
  // No other function may end up in the object.
  bool complete = true;

  // `text` is the output of -E for `source`. The error is why no function can get a level.
  static Result<Survey> of(std::string_view text, std::string_view source, bool is_cxx,
                           unsigned level);
};

// Whether the output of -E has what __DATE__, __TIME__ or __TIMESTAMP__ would stand for.
bool shows_the_clock(std::string_view text);

}  // namespace mlwrap::xl
