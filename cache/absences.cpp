#include "cache/absences.h"

#include <fcntl.h>

#include <cerrno>

#include "base/files.h"

namespace mlwrap::cache {
namespace {

// At most about 60 MB.
constexpr size_t kMostAdditions = 200'000;

// File systems that make the times of folders up, as FAT does for its root, give whole seconds.
bool shows_changes(const Stamp& stamp) { return stamp.changed_ns % kSecondNs != 0; }

}  // namespace

bool Absences::lacks(int folder, const Stamp& stamp, const char* name) {
  const std::pair id(stamp.device, stamp.inode);
  const auto old = folders_.find(id);
  if (old != folders_.end() && old->second.stamp == stamp && old->second.names.contains(name))
    return true;

  const bool settled = stamp.settled();
  if (stamp_at(folder, name, AT_SYMLINK_NOFOLLOW) || errno != ENOENT) return false;
  if (!settled || !shows_changes(stamp)) return true;
  if (++additions_ % kMostAdditions == 0) folders_.clear();
  Folder& known = folders_[id];
  if (known.stamp != stamp) known = {stamp, {}};
  known.names.emplace(name);
  return true;
}

}  // namespace mlwrap::cache
