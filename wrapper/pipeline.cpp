// The path of one compiler call. Any trouble of ours ends in the user's own command.
#include "wrapper/pipeline.h"

#include <poll.h>

#include "base/text.h"
#include "wrapper/compile_job.h"

namespace mlwrap {
namespace {

// With one of them closed, our own files would take its number.
bool standard_streams_open() {
  std::array<pollfd, 3> streams{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}};
  poll(streams.data(), streams.size(), 0);
  return std::ranges::none_of(streams, [](const pollfd& one) { return one.revents == POLLNVAL; });
}

// Gives the result, or the reason to run the user's command instead.
tl::expected<Finished, Counter> compile(CompileJob& job) {
  if (const auto opened = job.open(); !opened) return tl::make_unexpected(opened.error());
  const auto attempt = job.attempt();
  if (!attempt) return tl::make_unexpected(Counter::no_resources);
  const auto retry = reason_to_retry(*attempt);
  job.record(*attempt, retry.has_value());
  if (retry) return tl::make_unexpected(*retry);
  return attempt->finished;
}

// Returns if the user's own command is to run.
void try_to_help(const CompilerCall& call) {
  const Arguments& words = call.command.arguments;
  auto parsed = gcc::parse_command_line({words.begin() + 1, words.end()});
  if (call.remote) parsed = tl::make_unexpected(Counter::other_compiler);
  if (call.nested) parsed = tl::make_unexpected(Counter::nested_call);

  const Settings settings = Settings::load(parsed ? real_path(parsed->source) : "");
  if (settings.enabled(Setting::disable)) return;
  if (parsed && !settings.status()) {
    complain(settings.status().error());
    parsed = tl::make_unexpected(Counter::bad_setting);
  }
  const auto folder = StateFolder::open(settings);
  if (!folder) return;
  Counters counters(*folder);
  if (!parsed) return counters.add(parsed.error());

  CompileJob job(call.command, *parsed, settings, *folder, counters);
  const auto result = compile(job);
  if (!result) return counters.add(result.error());
  write_all(STDOUT_FILENO, result->out);
  write_all(STDERR_FILENO, result->err);
  end_like(*result);
}

}  // namespace

void wrap_compiler(Arguments words) {
  const auto call = find_compiler(std::move(words));
  if (!call) {
    complain(call.error());
    _exit(127);
  }
  if (standard_streams_open()) try_to_help(*call);
  become(call->command);
}

}  // namespace mlwrap
