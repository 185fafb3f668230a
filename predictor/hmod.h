// The text form of a mode: `TRANSFORMATION.PROPERTY=value`, one a line (docs/modes.md).
#pragma once

#include <string>

#include "base/result.h"
#include "predictor/mode.h"

namespace mlwrap {

struct ExtraPropertyRow {
  std::string_view name;
  std::string_view range;
  std::string_view help;
};

// The properties that set a mode's extras.
inline constexpr std::array kExtraProperties{
    ExtraPropertyRow{"UNROLL.FACTOR", "0-16", "copies of each innermost loop's body, or `learned`"},
    ExtraPropertyRow{"UNROLL.FACTOR.N", "0-16", "the same for loop N alone"},
    ExtraPropertyRow{"PHASES.ORDER", "list",
                     "some of ccp, pre, dce, forwprop, copyprop and mergephi, or `learned`"},
    ExtraPropertyRow{"LOOPS.LEVEL", "2-3", "3 treats loops as -O3 does"},
};

// A property that is left out keeps its default. `path` only names the file in errors.
Result<Mode> parse_hmod(const std::string& path, std::string_view text);

// Lists the properties that differ from their defaults.
std::string format_hmod(const Mode& mode);

// The same on one line; empty if there are none.
std::string summary_of(const Extras& extras);

}  // namespace mlwrap
