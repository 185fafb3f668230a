#include "daemon/lifecycle.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/installation.h"

namespace mlwrap {
namespace {

using namespace std::chrono_literals;

constexpr int kLaunchWaitMs = 2000;
constexpr auto kStopWait = 60s;

flock whole_file() {
  flock range{};
  range.l_type = F_WRLCK;
  return range;
}

// A build waits for every holder of its pipes, locks and jobserver, so the daemon holds none.
[[noreturn]] void become_daemon(const StateFolder& folder, uint32_t idle_seconds, int report) {
  if (setsid() < 0 || fork() != 0) _exit(0);
  report = fcntl(report, F_DUPFD, 3);
  const int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDERR_FILENO);
  dup2(report, STDOUT_FILENO);
  closefrom(3);
  const std::string program = support_folder() + "/" + kDaemonFile;
  const std::array<char*, 1> no_environment{};
  execle(program.c_str(), kDaemonFile, folder.path().c_str(), std::to_string(idle_seconds).c_str(),
         nullptr, no_environment.data());
  _exit(1);
}

}  // namespace

Launch launch_daemon(const StateFolder& folder, uint32_t idle_seconds) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Launch::failed;
  const Descriptor report(ends[0]);
  const pid_t child = fork();
  if (child == 0) become_daemon(folder, idle_seconds, ends[1]);
  close(ends[1]);
  if (child > 0) waitpid(child, nullptr, 0);
  pollfd ready{report.get(), POLLIN, 0};
  Launch word = Launch::failed;
  return poll(&ready, 1, kLaunchWaitMs) > 0 && read(report.get(), &word, 1) == 1 ? word
                                                                                 : Launch::failed;
}

std::expected<Descriptor, Launch> take_daemon_lock(const StateFolder& folder) {
  Descriptor lock(
      openat(folder.descriptor(), StateFolder::kLock, O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) return std::unexpected(Launch::failed);
  flock range = whole_file();
  if (fcntl(lock.get(), F_SETLK, &range) == 0) return lock;
  return std::unexpected(errno == EAGAIN || errno == EACCES ? Launch::another_runs
                                                            : Launch::failed);
}

std::optional<pid_t> daemon_pid(const StateFolder& folder) {
  const Descriptor lock(openat(folder.descriptor(), StateFolder::kLock, O_RDONLY | O_CLOEXEC));
  flock range = whole_file();
  if (!lock || fcntl(lock.get(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK)
    return std::nullopt;
  return range.l_pid;
}

Result<> stop_daemon(const StateFolder& folder) {
  const auto pid = daemon_pid(folder);
  if (!pid) return {};
  if (*pid <= 0) return failure("the daemon runs in another container or on another host");
  if (kill(*pid, SIGTERM) != 0 && errno != ESRCH) return system_failure("stopping the daemon");
  kill(*pid, SIGCONT);
  const auto deadline = std::chrono::steady_clock::now() + kStopWait;
  while (daemon_pid(folder) == pid) {
    if (std::chrono::steady_clock::now() > deadline) {
      return failure("the daemon, process " + std::to_string(*pid) + ", has not stopped");
    }
    std::this_thread::sleep_for(1ms);
  }
  return {};
}

}  // namespace mlwrap
