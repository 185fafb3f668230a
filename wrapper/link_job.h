// A link with -flto, in which the optimiser runs: in several processes, each on a part of the
// program.
#pragma once

#include "base/counters.h"
#include "base/settings.h"
#include "base/state_folder.h"
#include "integrations/gcc/command_line.h"

namespace mlwrap {

// Links with modes. `here` are the working folder's settings. The error is the reason to run the
// user's command instead.
std::expected<Finished, Counter> link_with_modes(const Command& command, const gcc::Compile& link,
                                                 const Settings& here, const StateFolder& folder,
                                                 Counters& counters);

}  // namespace mlwrap
