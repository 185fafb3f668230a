#pragma once

#include <string_view>

namespace mlwrap {

// Whether the word after `mlwrap` is one of its commands or options, and so not a compiler.
bool is_command(std::string_view word);

int run_command(int argc, char** argv);

}  // namespace mlwrap
