// Which compiles another machine can run, and with what options.
#pragma once

#include "base/result.h"
#include "cache/call.h"
#include "integrations/gcc/command_line.h"

namespace mlwrap::gcc {

// The source and the options, less those for the outputs. The error says why the compile must run
// where it is called.
Result<Arguments> portable_options(const Compile& compile);

// Those that ask for the same dependencies, once -MF is added.
Result<Arguments> dependency_options(const Compile& compile,
                                     const cache::Destinations& destinations);

}  // namespace mlwrap::gcc
