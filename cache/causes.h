// Says in the user's terms why an entry does not serve a call.
#pragma once

#include "base/counters.h"
#include "cache/entry.h"

namespace mlwrap::cache {

Cause blame(const Input& input, const std::string& state_now, const Call& call);
Cause blame(const Binding& binding, const Call& call);

// For an entry of the same unit under another key.
Cause blame_key(const Conditions& earlier, const Call& call, const std::string& setup);

}  // namespace mlwrap::cache
