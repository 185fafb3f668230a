#include "base/process_lock.h"

#include <fcntl.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace mlwrap {
namespace {

// The daemon may have much to upload.
constexpr std::chrono::minutes kStopWait(10);

struct flock whole_file() {
  struct flock range{};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

std::expected<Descriptor, LockRefusal> take_lock(const std::string& path, bool wait) {
  Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) return std::unexpected(LockRefusal::failed);
  auto range = whole_file();
  if (fcntl(lock.get(), wait ? F_SETLKW : F_SETLK, &range) == 0) return lock;
  return std::unexpected(errno == EAGAIN || errno == EACCES ? LockRefusal::held
                                                            : LockRefusal::failed);
}

std::optional<pid_t> lock_holder(const std::string& path) {
  const Descriptor lock(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto range = whole_file();
  if (!lock || fcntl(lock.get(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK)
    return std::nullopt;
  return range.l_pid;
}

Result<> end_lock_holder(const std::string& path, const std::string& role) {
  const auto pid = lock_holder(path);
  if (!pid) return {};
  if (*pid <= 0) return failure(role + " runs in another container or on another host");
  if (kill(*pid, SIGTERM) != 0 && errno != ESRCH) return system_failure("stopping " + role);
  kill(*pid, SIGCONT);
  const auto deadline = std::chrono::steady_clock::now() + kStopWait;
  while (lock_holder(path) == pid) {
    if (std::chrono::steady_clock::now() > deadline)
      return failure(role + ", process " + std::to_string(*pid) + ", has not stopped");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return {};
}

}  // namespace mlwrap
