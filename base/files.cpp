#include "base/files.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <climits>
#include <ctime>

#include "base/descriptor.h"

namespace mlwrap {
namespace {

namespace fs = boost::filesystem;

}  // namespace

Result<std::string> read_file(const std::string& path, size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return system_failure(path);
  if (!S_ISREG(status.st_mode)) return failure(path + ": not a regular file");
  const auto too_large = [&] {
    return failure(path + ": larger than the limit of " + std::to_string(limit >> 20) + " MiB");
  };
  if (static_cast<size_t>(status.st_size) > limit) return too_large();
  // The size is a hint only: the file may grow, and those in /proc report none.
  std::string contents(std::max<size_t>(status.st_size + 1, 4096), '\0');
  size_t filled = 0;
  while (const ssize_t count = read(file.get(), &contents[filled], contents.size() - filled)) {
    if (count < 0 && errno != EINTR) return system_failure(path);
    if (count > 0) filled += count;
    if (filled > limit) return too_large();
    if (filled == contents.size()) contents.resize(filled * 2);
  }
  contents.resize(filled);
  return contents;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

Result<> replace_file(const std::string& path, std::string_view contents) {
  if (const auto old = stamp_of(path); old && !old->regular()) {
    return failure(path + ": not a regular file");
  }
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const std::string draft = parent_of(path) + "/" + std::string(kDraftPrefix) +
                            std::to_string(gettid()) + "-" + std::to_string(now.tv_nsec);
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return system_failure(path);
  if (write_all(file.get(), contents) && close(file.release()) == 0 &&
      rename(draft.c_str(), path.c_str()) == 0) {
    return {};
  }
  auto error = system_failure(path);
  unlink(draft.c_str());
  return error;
}

Result<std::vector<std::string>> names_in_folder(const std::string& path) {
  std::vector<std::string> names;
  boost::system::error_code error;
  for (fs::directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    names.push_back(at->path().filename().string());
  }
  if (error) return failure(path + ": " + error.message());
  std::ranges::sort(names);
  return names;
}

std::string working_folder() {
  boost::system::error_code ignored;
  return fs::current_path(ignored).string();
}

Result<> make_folders(const std::string& path) {
  boost::system::error_code error;
  fs::create_directories(path, error);
  if (error) return failure(path + ": " + error.message());
  return {};
}

void remove_tree(const std::string& path) {
  boost::system::error_code ignored;
  fs::remove_all(path, ignored);
}

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string absolute_path(const std::string& path, const std::string& base) {
  if (path.starts_with('/')) return path;
  std::string folder = base.empty() ? working_folder() : base;
  if (!folder.ends_with('/') && !path.empty()) folder += '/';
  return folder + path;
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> real;
  std::string known = path;
  std::string rest;
  while (realpath(known.c_str(), real.data()) == nullptr) {
    if (errno == ENAMETOOLONG || parent_of(known) == known) return absolute_path(path);
    rest.insert(0, "/" + std::string(name_of(known)));
    known = parent_of(known);
  }
  return rest.empty() ? real.data() : absolute_path(rest.substr(1), real.data());
}

std::string link_target(const std::string& path) {
  boost::system::error_code not_a_link;
  return fs::read_symlink(path, not_a_link).string();
}

std::string parent_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos) return ".";
  const size_t last = path.find_last_not_of('/', slash);
  return last == std::string::npos ? "/" : path.substr(0, last + 1);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view suffix_of(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::string with_suffix(std::string_view path, std::string_view suffix) {
  return std::string(path.substr(0, path.size() - suffix_of(path).size())).append(suffix);
}

std::optional<Stamp> stamp_of(const std::string& path) { return stamp_at(AT_FDCWD, path.c_str()); }

std::optional<Stamp> stamp_at(int folder, const char* path, int flags) {
  struct stat status;
  if (fstatat(folder, path, &status, flags) != 0) return std::nullopt;
  return Stamp::of(status);
}

bool same_file(const std::string& one, const std::string& other) {
  const auto first = stamp_of(one);
  const auto second = first ? stamp_of(other) : std::nullopt;
  return second && first->device == second->device && first->inode == second->inode;
}

bool may_grow_to(size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= bytes;
}

}  // namespace mlwrap
