// How a compile or a link begins its conversation with the daemon.
#pragma once

#include "daemon/client.h"
#include "wrapper/probe.h"

namespace mlwrap {

// With the compiler, the output and the settings for modes, but nothing for the cache.
protocol::Begin begin_for(const Command& user_command, const gcc::Compile& compile,
                          const Settings& settings);

// Waits while another call compiles the same. Unless it is a hit, the answer tells what the
// compiler accepts. The error is the reason to run the user's own command.
std::expected<protocol::Opening, Counter> open_with(DaemonClient& daemon,
                                                    const protocol::Begin& begin,
                                                    const Command& user_command,
                                                    const gcc::Compile& compile,
                                                    const Settings& settings);

}  // namespace mlwrap
