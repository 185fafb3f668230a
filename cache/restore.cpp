#include "cache/restore.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/descriptor.h"
#include "base/files.h"
#include "cache/dependency_file.h"

namespace mlwrap::cache {
namespace {

struct File {
  const std::string& path;
  std::string_view bytes;
  bool replaced_by_compiler = false;
};

// Whoever made the empty file may hold it open, so compilers keep it.
bool fill(const File& file) {
  Descriptor empty(open(file.path.c_str(), O_WRONLY | O_CLOEXEC));
  return empty && write_all(empty.get(), file.bytes) && close(empty.release()) == 0;
}

bool put(const File& file) {
  if (!may_grow_to(file.bytes.size())) return false;
  struct stat old{};
  if (lstat(file.path.c_str(), &old) != 0) return replace_file(file.path, file.bytes).has_value();
  if (!S_ISREG(old.st_mode)) return false;
  if (old.st_size == 0) return fill(file);
  if (!file.replaced_by_compiler && (old.st_nlink > 1 || (old.st_mode & S_IWUSR) == 0))
    return false;
  // Removing the old file first spares the flush that ext4 makes for a rename over one.
  return unlink(file.path.c_str()) == 0 && replace_file(file.path, file.bytes) &&
         (file.replaced_by_compiler || chmod(file.path.c_str(), old.st_mode) == 0);
}

}  // namespace

bool write_as_compiler(const std::string& path, std::string_view bytes) {
  return put({path, bytes});
}

bool restore(const Outputs& outputs, const Roots& roots, const Destinations& destinations) {
  std::vector<File> files;
  std::string moved;
  if (!outputs.dependencies.empty()) {
    if (outputs.roots != roots || outputs.dependency_target != destinations.dependency_target) {
      moved = move_dependencies(outputs.dependencies, outputs.roots, roots,
                                destinations.dependency_target);
    }
    files.push_back({destinations.dependency_file, moved.empty() ? outputs.dependencies : moved});
  }
  for (const SideFile& side : outputs.side_files) files.push_back({side.path, side.bytes});
  // Last, so that an interrupted hit does not look finished to make.
  files.push_back({destinations.output, outputs.main, destinations.output_is_replaced});
  return std::ranges::all_of(files, put);
}

}  // namespace mlwrap::cache
