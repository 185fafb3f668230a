#include "daemon/lifecycle.h"

#include <poll.h>

#include <array>

#include "base/installation.h"
#include "base/process.h"
#include "base/process_lock.h"

namespace mlwrap {

void become_daemon(const StateFolder& folder, uint32_t idle_seconds, bool stays) {
  const std::string program = support_folder() + "/" + kDaemonFile;
  const std::string idle = std::to_string(idle_seconds);
  const std::array<const char*, 5> words{kDaemonFile, folder.path().c_str(), idle.c_str(),
                                         stays ? kStayArgument : nullptr};
  const std::array<char*, 1> no_environment{};
  execve(program.c_str(), const_cast<char**>(words.data()), no_environment.data());
}

Launch launch_daemon(const StateFolder& folder, uint32_t idle_seconds) {
  constexpr int kLaunchWaitMs = 2000;
  const Descriptor report = detach([&] { become_daemon(folder, idle_seconds); });
  pollfd ready{report.get(), POLLIN, 0};
  Launch word = Launch::failed;
  return report && poll(&ready, 1, kLaunchWaitMs) > 0 && read(report.get(), &word, 1) == 1
             ? word
             : Launch::failed;
}

std::expected<Descriptor, Launch> take_daemon_lock(const StateFolder& folder) {
  return take_lock(folder.short_path(StateFolder::kLock)).transform_error([](LockRefusal refusal) {
    return refusal == LockRefusal::held ? Launch::another_runs : Launch::failed;
  });
}

std::optional<pid_t> daemon_pid(const StateFolder& folder) {
  return lock_holder(folder.short_path(StateFolder::kLock));
}

Result<> stop_daemon(const StateFolder& folder) {
  return end_lock_holder(folder.short_path(StateFolder::kLock), "the daemon").and_then([&] {
    return end_lock_holder(folder.short_path(StateFolder::kPrecompiler),
                           "the precompiling of includes");
  });
}

}  // namespace mlwrap
