// Starting and stopping the one daemon of a state folder.
#pragma once

#include <sys/types.h>

#include <optional>

#include "base/state_folder.h"

namespace mlwrap {

inline constexpr const char* kDaemonFile = "mlwrapd";

// With it, the daemon does not leave when it is idle.
inline constexpr const char* kStayArgument = "--stay";

// The daemon writes one of these on its stdout, and then lets go of it.
enum class Launch : char { listening = 'L', another_runs = 'A', failed = 'F' };

// Returns only if that fails.
void become_daemon(const StateFolder& folder, uint32_t idle_seconds, bool stays = false);

// Starts a daemon that inherits nothing from the caller, and waits briefly for its word.
Launch launch_daemon(const StateFolder& folder, uint32_t idle_seconds);

// Makes this process the folder's daemon for as long as the descriptor is open.
std::expected<Descriptor, Launch> take_daemon_lock(const StateFolder& folder);

// Of the process that holds the lock; 0 or less if it runs in another container or on another host.
std::optional<pid_t> daemon_pid(const StateFolder& folder);

// Returns once the daemon has stored everything and gone. Works on any version, even if frozen.
Result<> stop_daemon(const StateFolder& folder);

}  // namespace mlwrap
