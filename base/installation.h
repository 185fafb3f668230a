// Where mlwrap's own files are. All are found from the running program, so the tree can move.
#pragma once

#include <string>

namespace mlwrap {

inline constexpr const char* kVersion = MLWRAP_VERSION;

// One may also lie among the plugins that were built on demand.
inline constexpr const char* kPluginFile = "mlwrap_gcc.so";

const std::string& own_program();

// The daemon, the plugin and the libraries that the compiler preloads.
const std::string& support_folder();

// The plugin's source, and the files for build systems.
std::string data_folder();

// A library of the support folder, as LD_PRELOAD can name it for as long as this process lives.
std::string preloadable(const char* file);

bool is_own_library(std::string_view path);

}  // namespace mlwrap
