#include "cache/restore.h"

#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "cache/dependency_file.h"

namespace mlwrap::cache {
namespace {

struct File {
  const std::string& path;
  std::string_view bytes;
  bool replaced_by_compiler = false;
};

// Removing the old file first also spares the flush that ext4 makes for a rename over one.
bool make_way(const File& file) {
  struct stat old{};
  if (lstat(file.path.c_str(), &old) != 0) return may_grow_to(file.bytes.size());
  const bool same_effect =
      file.replaced_by_compiler || (old.st_nlink == 1 && (old.st_mode & S_IWUSR) != 0);
  return S_ISREG(old.st_mode) && same_effect && may_grow_to(file.bytes.size()) &&
         unlink(file.path.c_str()) == 0;
}

}  // namespace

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
  return std::ranges::all_of(files, [](const File& file) {
    return make_way(file) && replace_file(file.path, file.bytes);
  });
}

}  // namespace mlwrap::cache
