// A file that one process at a time holds, so that others can find that process and end it.
// The holder must not open the file again: closing any descriptor of it lets the lock go.
#pragma once

#include <sys/types.h>

#include <optional>

#include "base/descriptor.h"
#include "base/result.h"

namespace mlwrap {

enum class LockRefusal : uint8_t { held, failed };

// It is ours for as long as the descriptor is open.
std::expected<Descriptor, LockRefusal> take_lock(const std::string& path, bool wait = false);

// 0 or less if the holder runs in another container or on another host.
std::optional<pid_t> lock_holder(const std::string& path);

// Asks the holder to end, even if it is frozen, and waits until it has. `role` names it in errors.
Result<> end_lock_holder(const std::string& path, const std::string& role);

}  // namespace mlwrap
