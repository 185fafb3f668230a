// Running other programs as the caller's own children.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "base/result.h"

namespace mlwrap {

using Arguments = std::vector<std::string>;

struct Command {
  // Searched on PATH if it has no slash.
  std::string program;
  // Including the name that the program sees as its own.
  Arguments arguments;
  // "NAME=value" entries, laid over the caller's environment.
  std::vector<std::string> environment{};

  static Command of(Arguments arguments);
  [[nodiscard]] Arguments options() const { return {arguments.begin() + 1, arguments.end()}; }
  // The same program, with other arguments.
  [[nodiscard]] Command with(const Arguments& options, const Arguments& more = {}) const;
  // What the caller preloads stays in front, and so wins.
  void preload(const std::string& library);
};

// A copy that children inherit, numbered above what make may have named for its jobserver and then
// closed.
Descriptor inheritable_copy(const Descriptor& original);

struct Finished {
  // As from waitpid.
  int wait_status = 0;
  std::string out;
  std::string err;

  // The shell's number: the exit code, or 128 plus the signal.
  [[nodiscard]] int status() const;
};

struct RunOptions {
  bool capture = true;
  // If our stderr is a terminal, the child's is one too, so that it colours its messages.
  bool mimic_terminal = false;
  // A descriptor of ours to watch while the child runs. The handler returns whether to go on
  // watching; all that the child has printed by then is in its argument.
  int watched = -1;
  std::function<bool(const Finished&)> on_readable{};
  // The child is killed once it has printed more than this on either stream.
  size_t most_bytes = SIZE_MAX;
  // For a caller that has to clean up: a signal that asks us to end is a failure, not our end.
  bool outlive_signals = false;
  // Or else it is up to the child what such a signal does. One from the keyboard has reached it
  // already.
  bool defers_to_child = false;
};

// For as long as it lives, `run` calls the function before it dies of a signal.
class BeforeDying {
 public:
  explicit BeforeDying(std::function<void()> tidy);
  BeforeDying(const BeforeDying&) = delete;
  BeforeDying& operator=(const BeforeDying&) = delete;
  ~BeforeDying();
};

// A signal that asks us to end is passed to the child and all below it; once the child has gone,
// we die of the same signal and this does not return. The child also dies if we are killed.
Result<Finished> run(const Command& command, const RunOptions& options = {});

// Runs `work` in a process of another session, which holds none of our descriptors: a build waits
// for every holder of its pipes, locks and jobserver. Gives a pipe from its stdout.
Descriptor detach(const std::function<void()>& work);

// From now on, this process and its children get only the CPU time that no other wants. Linux may
// share that time out by session first, so one that has a session to itself should say so.
void yield_to_all(bool with_its_session = false);

// Starts a child that has no descriptors but the standard ones, with `input` as its stdin. The
// program sees `arguments` and no environment. Gives 0 on failure. Safe in a process with threads.
pid_t start_child(const std::string& program, const Arguments& arguments, int input = STDIN_FILENO);

// Makes the heap grow in large steps and keep what is freed, which saves system calls and faults.
void keep_heap();

// For a process that is about to fill many megabytes, at one fault for each small page.
void prefer_huge_pages();

// Replaces this process. If that fails, says why and exits as a shell would.
[[noreturn]] void become(const Command& command);

// Ends this process in the way that the child ended.
[[noreturn]] void end_like(const Finished& child);

}  // namespace mlwrap
