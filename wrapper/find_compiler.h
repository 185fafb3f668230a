// Finds the real compiler behind a name, past links to mlwrap and other caches.
#pragma once

#include "base/process.h"

namespace mlwrap {

struct CompilerCall {
  // The user's own command.
  Command command;
  // A script that mlwrap ran has called mlwrap again.
  bool nested = false;
  // It may run the compile on another machine.
  bool remote = false;
};

// `words` starts with the compiler's name, perhaps after the names of other wrappers.
Result<CompilerCall> find_compiler(Arguments words);

}  // namespace mlwrap
