// Finds the real compiler behind a name, past links to mlwrap and other caches.
#pragma once

#include "integrations/gcc/command_line.h"

namespace mlwrap {

struct CompilerCall {
  // The user's own command.
  Command command;
  // A script that mlwrap ran has called mlwrap again.
  bool nested = false;
  // It may run the compile on another machine.
  bool remote = false;

  // By its name, or by that of the file that it links to. Any unknown compiler is taken for GCC.
  [[nodiscard]] Family family() const;
  // The error is the reason to pass the call through.
  [[nodiscard]] std::expected<gcc::Compile, Counter> parse() const;
};

// `words` starts with the compiler's name, perhaps after the names of other wrappers.
Result<CompilerCall> find_compiler(Arguments words);

}  // namespace mlwrap
