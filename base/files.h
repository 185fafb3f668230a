// Whole-file reads and writes, and paths.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/stamp.h"

namespace mlwrap {

// Settings, modes, profiles and models larger than this are refused unread.
inline constexpr size_t kMaxFileBytes = size_t{256} << 20;

// Only regular files, so that a FIFO cannot hang the caller.
Result<std::string> read_file(const std::string& path, size_t limit = kMaxFileBytes);

// Readers see the old contents or the new, never a part. The mode follows the umask.
Result<> replace_file(const std::string& path, std::string_view contents);

// Starts the name of a file that `replace_file` has not finished.
inline constexpr std::string_view kDraftPrefix = ".mlwrap-";

// Sorted.
Result<std::vector<std::string>> names_in_folder(const std::string& path);
std::string working_folder();
bool write_all(int descriptor, std::string_view bytes);
Result<> make_folders(const std::string& path);
// A file, or a folder with all in it. Links are not followed.
void remove_tree(const std::string& path);
bool file_exists(const std::string& path);

// Joins a relative path to `base`, or to the working folder. Links and ".." are left alone.
std::string absolute_path(const std::string& path, const std::string& base = "");
// Absolute, with the links resolved in as much of the path as exists.
std::string real_path(const std::string& path);
// Empty if it is no link.
std::string link_target(const std::string& path);
std::string parent_of(const std::string& path);
std::string_view name_of(std::string_view path);
// With its dot; empty if there is none.
std::string_view suffix_of(std::string_view path);
// "dir/a.d" for "dir/a.o" and ".d".
std::string with_suffix(std::string_view path, std::string_view suffix);

// Follows links.
std::optional<Stamp> stamp_of(const std::string& path);

// A relative path starts from the open folder. The flags are those of `fstatat`.
std::optional<Stamp> stamp_at(int folder, const char* path, int flags = 0);

// Whether both exist and are one file or folder.
bool same_file(const std::string& one, const std::string& other);

// Whether a file may grow so large under the caller's `ulimit -f`, past which we would be killed.
bool may_grow_to(size_t bytes);

}  // namespace mlwrap
