#include "base/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <ranges>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

// What the child writes to `far` can be read, without blocking, from `near`.
struct Tap {
  Descriptor near;
  Descriptor far;

  bool open_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
    near = Descriptor(ends[0]);
    far = Descriptor(ends[1]);
    return fcntl(near.get(), F_SETFL, O_NONBLOCK) == 0;
  }

  bool open_terminal() {
    near = Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
    if (!near || unlockpt(near.get()) != 0) return false;
    far = Descriptor(ioctl(near.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios raw{};
    if (!far || tcgetattr(far.get(), &raw) != 0) return false;
    cfmakeraw(&raw);
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) ioctl(far.get(), TIOCSWINSZ, &size);
    return tcsetattr(far.get(), TCSANOW, &raw) == 0;
  }

  void drain(std::string& into, size_t most_bytes = SIZE_MAX) const {
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; near && into.size() <= most_bytes &&
                            (count = read(near.get(), buffer.data(), buffer.size())) > 0;) {
      into.append(buffer.data(), count);
    }
  }
};

// Turns SIGCHLD and the signals that ask us to end into a descriptor. Signals that the caller
// ignores, as under nohup, stay ignored.
class SignalWatch {
 public:
  SignalWatch() : child_action_(signal(SIGCHLD, SIG_DFL)) {
    sigset_t watched;
    sigemptyset(&watched);
    for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&watched, number);
    }
    sigprocmask(SIG_BLOCK, &watched, &caller_mask_);
    descriptor_ = Descriptor(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
  }
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch() { restore(); }

  void restore() const {
    signal(SIGCHLD, child_action_);
    sigprocmask(SIG_SETMASK, &caller_mask_, nullptr);
  }

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  // The next pending request to end, or 0.
  [[nodiscard]] int next_request(bool ignores_keyboard) const {
    signalfd_siginfo info{};
    while (read(descriptor(), &info, sizeof info) > 0) {
      const bool typed = info.ssi_code == SI_KERNEL && info.ssi_signo != SIGHUP;
      if (info.ssi_signo != SIGCHLD && !(typed && ignores_keyboard))
        return static_cast<int>(info.ssi_signo);
    }
    return 0;
  }

 private:
  sighandler_t child_action_;
  sigset_t caller_mask_{};
  Descriptor descriptor_;
};

// GCC's driver does not pass signals on, so the compiler proper would outlive it.
void signal_tree(pid_t root, int number) {
  const std::string id = std::to_string(root);
  const std::string children = read_file("/proc/" + id + "/task/" + id + "/children").value_or("");
  kill(root, number);
  for (const std::string_view word : words_of(children)) {
    if (const auto child = parse_number<pid_t>(word)) signal_tree(*child, number);
  }
}

std::vector<std::function<void()>>& last_chores() {
  static std::vector<std::function<void()>> chores;
  return chores;
}

// The calls that take these change none of the strings.
std::vector<char*> as_argv(const Arguments& arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void die_of(int number) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  raise(number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  _exit(128 + number);
}

Result<Finished> supervise(pid_t child, const SignalWatch& signals, const Tap& out, const Tap& err,
                           const RunOptions& options) {
  Finished finished;
  std::array<pollfd, 4> watch{{{options.watched, POLLIN, 0},
                               {signals.descriptor(), POLLIN, 0},
                               {out.near.get(), POLLIN, 0},
                               {err.near.get(), POLLIN, 0}}};
  pollfd& extra = watch[0];
  int request = 0;
  for (bool running = true; running;) {
    poll(watch.data(), watch.size(), -1);
    if (const int number = signals.next_request(options.defers_to_child)) {
      signal_tree(child, request = number);
      extra.fd = -1;
    }
    const pid_t ended = waitpid(child, &finished.wait_status, WNOHANG);
    if (ended < 0) return system_failure("waitpid");
    running = ended == 0;
    // Only what is printed after the poll can be missed here, and that is not yet waited for.
    while (extra.fd >= 0 && poll(&extra, 1, 0) > 0) {
      err.drain(finished.err);
      if (!options.on_readable(finished)) extra.fd = -1;
    }
    out.drain(finished.out, options.most_bytes);
    err.drain(finished.err, options.most_bytes);
    if (running && std::max(finished.out.size(), finished.err.size()) > options.most_bytes) {
      signal_tree(child, SIGKILL);
    }
  }
  if (request == 0 || options.defers_to_child) return finished;
  if (options.outlive_signals) return failure("stopped by a signal");
  for (const auto& tidy : std::views::reverse(last_chores())) tidy();
  die_of(request);
}

}  // namespace

BeforeDying::BeforeDying(std::function<void()> tidy) { last_chores().push_back(std::move(tidy)); }
BeforeDying::~BeforeDying() { last_chores().pop_back(); }

Command Command::of(Arguments arguments) {
  std::string program = arguments.front();
  return {std::move(program), std::move(arguments)};
}

Command Command::with(const Arguments& options, const Arguments& more) const {
  Command other{program, {arguments.front()}, environment};
  other.arguments.append_range(options);
  other.arguments.append_range(more);
  return other;
}

void Command::preload(const std::string& library) {
  const std::string prefix = "LD_PRELOAD=";
  auto entry =
      std::ranges::find_if(environment, [&](const auto& one) { return one.starts_with(prefix); });
  if (entry == environment.end())
    entry = environment.insert(entry, prefix + environment_value("LD_PRELOAD"));
  entry->append(":").append(library);
}

Descriptor inheritable_copy(const Descriptor& original) {
  constexpr int kLowestNumber = 50;
  return Descriptor(fcntl(original.get(), F_DUPFD, kLowestNumber));
}

int Finished::status() const {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Result<Finished> run(const Command& command, const RunOptions& options) {
  // We keep the far ends open too, so the taps never report an end of file.
  Tap out;
  Tap err;
  const bool terminal = options.mimic_terminal && isatty(STDERR_FILENO) != 0;
  if (options.capture && !(out.open_pipe() && (terminal ? err.open_terminal() : err.open_pipe()))) {
    return system_failure("capturing output");
  }
  const SignalWatch signals;
  if (signals.descriptor() < 0) return system_failure("signalfd");
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) return system_failure("fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    if (options.capture) {
      dup2(out.far.get(), STDOUT_FILENO);
      dup2(err.far.get(), STDERR_FILENO);
    }
    signals.restore();
    become(command);
  }
  return supervise(child, signals, out, err, options);
}

Descriptor detach(const std::function<void()>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  const pid_t child = fork();
  if (child == 0) {
    if (setsid() < 0 || fork() != 0) _exit(0);
    const int report = fcntl(ends[1], F_DUPFD, 3);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    dup2(report, STDOUT_FILENO);
    closefrom(3);
    last_chores().clear();
    work();
    _exit(0);
  }
  close(ends[1]);
  if (child > 0) waitpid(child, nullptr, 0);
  return Descriptor(ends[0]);
}

void yield_to_all(bool with_its_session) {
  if (with_its_session)
    write_all(Descriptor(open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC)).get(), "19");
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_IDLE, &no_priority);
}

pid_t start_child(const std::string& program, const Arguments& arguments, int input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr,
                                as_argv(arguments).data(), as_argv({}).data());
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : 0;
}

void prefer_huge_pages() {
  constexpr int kRoom = 256 << 20;
  constexpr uintptr_t kPageMask = 4095;
  mallopt(M_TOP_PAD, kRoom);
  mallopt(M_TRIM_THRESHOLD, 2 * kRoom);
  mallopt(M_MMAP_MAX, 0);
  // The heap grows by that much at once, and keeps it.
  void* volatile room = malloc(kRoom / 16);
  char* start = static_cast<char*>(room);
  start -= reinterpret_cast<uintptr_t>(start) & kPageMask;
  madvise(start, kRoom, MADV_HUGEPAGE);
  free(room);
}

void keep_heap() {
  constexpr int kStep = 4 << 20;
  for (const int option : {M_TOP_PAD, M_TRIM_THRESHOLD, M_MMAP_THRESHOLD}) mallopt(option, kStep);
}

void become(const Command& command) {
  // putenv takes a mutable string, and does not change it.
  for (const std::string& entry : command.environment) putenv(const_cast<char*>(entry.c_str()));
  execvp(command.program.c_str(), as_argv(command.arguments).data());
  const int status = errno == ENOENT ? 127 : 126;
  complain(system_failure(command.program).error());
  _exit(status);
}

void end_like(const Finished& child) {
  if (WIFSIGNALED(child.wait_status)) die_of(WTERMSIG(child.wait_status));
  _exit(child.status());
}

}  // namespace mlwrap
