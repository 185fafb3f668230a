// Where mlwrap's own files are. All are found from the running program, so the tree can move.
#pragma once

#include <string>

namespace mlwrap {

inline constexpr const char* kVersion = MLWRAP_VERSION;

const std::string& own_program();

// The daemon, the plugin and the libraries that the compiler preloads.
const std::string& support_folder();

}  // namespace mlwrap
