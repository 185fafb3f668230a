#include "base/installation.h"

#include <fcntl.h>
#include <unistd.h>

#include <format>

#include "base/files.h"

namespace mlwrap {
namespace {

// The loader splits its list at spaces and colons, and expands what follows a dollar.
const std::string& loadable_folder() {
  static const std::string path =
      support_folder().find_first_of(" :$") == std::string::npos
          ? support_folder()
          : std::format("/proc/{}/fd/{}", getpid(),
                        open(support_folder().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  return path;
}

}  // namespace

const std::string& own_program() {
  static const std::string path = link_target("/proc/self/exe");
  return path;
}

const std::string& support_folder() {
  constexpr const char* kBelowTop = "/lib/mlwrap";
  static const std::string home = parent_of(own_program());
  static const std::string path = home.ends_with(kBelowTop) ? home : parent_of(home) + kBelowTop;
  return path;
}

std::string data_folder() { return parent_of(parent_of(own_program())) + "/share/mlwrap"; }

std::string preloadable(const char* file) { return loadable_folder() + "/" + file; }

bool is_own_library(std::string_view path) {
  const std::string_view name = name_of(path);
  if (!name.starts_with("mlwrap_")) return false;
  return name == kPluginFile || path.starts_with(support_folder()) ||
         path.starts_with(loadable_folder());
}

}  // namespace mlwrap
