// Keeps what a compiler has said about itself, as cache entries whose inputs are the probe's.
#pragma once

#include "daemon/services.h"

namespace mlwrap {

// Stores the bytes in an entry that holds for as long as the inputs do.
void add_finding(Services& services, const std::string& key, std::vector<cache::Input> inputs,
                 const std::string& bytes, uint64_t limit);

protocol::Recalled recall(Services& services, const cache::Call& call);
protocol::Recalled memorise(Services& services, const protocol::Memorise& request);

}  // namespace mlwrap
