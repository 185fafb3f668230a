#include "base/installation.h"

#include "base/files.h"

namespace mlwrap {

const std::string& own_program() {
  static const std::string path = link_target("/proc/self/exe");
  return path;
}

const std::string& support_folder() {
  static const std::string path = parent_of(parent_of(own_program())) + "/lib/mlwrap";
  return path;
}

}  // namespace mlwrap
