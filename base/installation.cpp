#include "base/installation.h"

#include <boost/filesystem/operations.hpp>

#include "base/files.h"

namespace mlwrap {

const std::string& own_program() {
  boost::system::error_code ignored;
  static const std::string path =
      boost::filesystem::read_symlink("/proc/self/exe", ignored).string();
  return path;
}

const std::string& support_folder() {
  static const std::string path = parent_of(parent_of(own_program())) + "/lib/mlwrap";
  return path;
}

}  // namespace mlwrap
