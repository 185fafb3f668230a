// Tells one compile from everything else that GCC's driver can be asked.
#pragma once

#include "base/counters.h"
#include "base/process.h"
#include "integrations/gcc/options.h"

namespace mlwrap::gcc {

// One source, to one object or assembly file. Paths are as the user wrote them.
struct Compile {
  std::string source;
  std::string output;
  Language language = Language::other;
  bool suits_plugin = true;
  // The options that choose which compiler proper runs.
  Arguments toolchain;
};

// `arguments` leaves out the compiler's name. The error is the reason to pass the call through.
tl::expected<Compile, Counter> parse_command_line(const Arguments& arguments);

}  // namespace mlwrap::gcc
