// The text form of a mode: `TRANSFORMATION.PROPERTY=value`, one a line (docs/modes.md).
#pragma once

#include <string>

#include "base/result.h"
#include "predictor/mode.h"

namespace mlwrap {

// A property that is left out keeps its default. `path` only names the file in errors.
Result<Mode> parse_hmod(const std::string& path, std::string_view text);

// Lists the properties that differ from their defaults.
std::string format_hmod(const Mode& mode);

}  // namespace mlwrap
