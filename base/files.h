// Whole-file reads and writes, paths, and stamps that tell whether a file has changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "base/result.h"

namespace mlwrap {

// Settings, modes, profiles and models larger than this are refused unread.
inline constexpr size_t kMaxFileBytes = size_t{256} << 20;

// Only regular files, so that a FIFO cannot hang the caller.
Result<std::string> read_file(const std::string& path, size_t limit = kMaxFileBytes);

// Readers see the old contents or the new, never a part. The mode follows the umask.
Result<> replace_file(const std::string& path, std::string_view contents);

bool write_all(int descriptor, std::string_view bytes);
Result<> make_folders(const std::string& path);
bool file_exists(const std::string& path);

// Joins a relative path to `base`, or to the working folder. Links and ".." are left alone.
std::string absolute_path(const std::string& path, const std::string& base = "");
// Absolute, with the links resolved in as much of the path as exists.
std::string real_path(const std::string& path);
std::string parent_of(const std::string& path);
std::string_view name_of(std::string_view path);

// Nobody can set ctime, so a file with an equal stamp has equal contents, provided that the
// stamp was `settled` when the contents were read.
struct Stamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  uint32_t mode = 0;
  uint32_t owner = 0;

  // Old enough that one more write would be given another ctime.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] bool regular() const;
  bool operator==(const Stamp&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.device, self.inode, self.size, self.modified_ns, self.changed_ns,
                    self.mode, self.owner);
  }
};

// Follows links.
std::optional<Stamp> stamp_of(const std::string& path);

}  // namespace mlwrap
