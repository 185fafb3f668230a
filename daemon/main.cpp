// mlwrapd FOLDER IDLE_SECONDS [--stay]: started by mlwrap, not by people.
// mlwrapd FOLDER --retrain: started by the daemon.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <span>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "daemon/database.h"
#include "daemon/lifecycle.h"
#include "daemon/retraining.h"
#include "daemon/server.h"

namespace mlwrap {
namespace {

void on_fatal_signal(int number) {
  Database::on_crash();
  _exit(128 + number);
}

// Whatever the first client's build had set must not bind the clients after it.
void shed_inheritance() {
  umask(077);
  if (chdir("/") != 0) _exit(1);
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  for (const int number : {SIGPIPE, SIGXFSZ, SIGHUP}) signal(number, SIG_IGN);
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) signal(number, on_fatal_signal);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const auto resource : {RLIMIT_NOFILE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(resource, &limit);
  }
}

void report(Launch word) {
  write_all(STDOUT_FILENO, std::string(1, static_cast<char>(word)));
  dup2(STDIN_FILENO, STDOUT_FILENO);
}

int daemon_main(std::span<char*> arguments) {
  if (arguments.size() == 3 && std::string_view(arguments[2]) == Retrainer::kArgument) {
    return StateFolder::open(std::string(arguments[1])).and_then(Retrainer::main) ? 0 : 1;
  }
  const bool stays = arguments.size() == 4 && std::string_view(arguments[3]) == kStayArgument;
  const auto idle =
      arguments.size() == 3 || stays ? parse_number<uint32_t>(arguments[2]) : std::nullopt;
  if (!idle) {
    complain("the daemon starts by itself; see `mlwrap daemon --help`");
    return 2;
  }
  shed_inheritance();
  keep_heap();
  const auto folder = StateFolder::open(std::string(arguments[1]));
  if (!folder) return 1;
  auto lock = take_daemon_lock(*folder);
  if (!lock) {
    if (!stays) report(lock.error());
    return stays ? 1 : 0;
  }
  // The lock goes only with the process, so whoever sees it free knows that the daemon has gone.
  lock->release();
  const auto on_listening = [&] {
    if (!stays) report(Launch::listening);
  };
  return serve(*folder, std::chrono::seconds(*idle), stays, on_listening) ? 0 : 1;
}

}  // namespace
}  // namespace mlwrap

int main(int argc, char** argv) { return mlwrap::daemon_main({argv, static_cast<size_t>(argc)}); }
