// Keeps what a compiler has said about itself, as cache entries whose inputs are the probe's.
#pragma once

#include "daemon/services.h"

namespace mlwrap {

protocol::Recalled recall(Services& services, const cache::Call& call);
protocol::Recalled memorise(Services& services, const protocol::Memorise& request);

}  // namespace mlwrap
