// Tells the cache whether a result could serve another checkout. Searching the object would not
// do: `sizeof __FILE__` leaves no text behind.
#pragma once

#include <optional>

#include "predictor/unit.h"

namespace mlwrap::plugin {

// Call before parsing starts.
void watch_quoted_paths();

// Nothing if the unit has a way to quote a path that cannot be watched.
std::optional<QuotedPaths> quoted_paths();

// Whether one of the macros stood for that path.
bool was_quoted(const char* path);

}  // namespace mlwrap::plugin
