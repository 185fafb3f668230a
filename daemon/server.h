#pragma once

#include <chrono>
#include <functional>

#include "base/state_folder.h"

namespace mlwrap {

// Listens on the folder's socket, calls `on_listening`, and serves on one thread, with another to
// compress. Returns, with everything stored and uploaded, on SIGTERM, after `idle` without a client
// unless it `stays`, or when the socket is deleted. The caller must hold the folder's lock.
Result<> serve(const StateFolder& folder, std::chrono::seconds idle, bool stays,
               const std::function<void()>& on_listening);

}  // namespace mlwrap
