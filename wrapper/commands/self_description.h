// What follows from the table of commands: the man page, and a shell's completions.
#pragma once

#include <CLI/App.hpp>

#include "base/process.h"

namespace mlwrap {

std::string man_page_for(const CLI::App& app);

// `words` follow "mlwrap", and the last is being typed. None where a file's name is expected.
Arguments completions_for(const CLI::App& app, const Arguments& words);

}  // namespace mlwrap
