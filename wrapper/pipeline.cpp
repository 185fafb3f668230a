// The path of one compiler call. Any trouble of ours ends in the user's own command.
#include "wrapper/pipeline.h"

#include <poll.h>

#include "base/text.h"
#include "wrapper/compile_job.h"
#include "wrapper/link_job.h"
#include "wrapper/one_shot.h"

namespace mlwrap {
namespace {

// With one of them closed, our own files would take its number.
bool standard_streams_open() {
  std::array<pollfd, 3> streams{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}};
  poll(streams.data(), streams.size(), 0);
  return std::ranges::none_of(streams, [](const pollfd& one) { return one.revents == POLLNVAL; });
}

// Gives the result, or the reason to run the user's command instead.
std::expected<Finished, Counter> compile(CompileJob& job, Counters& counters) {
  const auto restored = job.look_up();
  if (!restored) return std::unexpected(restored.error());
  if (*restored) return **restored;
  if (auto same_slice = job.look_up_slice()) return std::move(*same_slice);

  const auto attempt = job.attempt();
  if (!attempt) return std::unexpected(Counter::no_resources);
  const auto doubt = reason_to_retry(*attempt);
  const bool storable = doubt == Counter::late_message || doubt == Counter::slice_failure ||
                        doubt == Counter::prefix_failure;
  const auto retry = storable ? job.attempt_plainly() : failure("");
  const bool retry_stands = retry && !reason_to_retry(*retry);
  job.record(*attempt, doubt, retry_stands ? &*retry : nullptr);
  if (!doubt) return attempt->finished;
  if (!retry_stands) return std::unexpected(*doubt);
  counters.add(*doubt);
  return retry->finished;
}

// Returns if the user's own command is to run.
void try_to_help(const CompilerCall& call) {
  auto parsed = call.parse();
  const std::string source = parsed ? real_path(parsed->source) : "";
  auto link = parsed.error_or(Counter::hits) == Counter::link && call.family() == Family::gcc
                  ? gcc::parse_optimising_link(call.command.options())
                  : std::nullopt;
  const Settings settings =
      link ? Settings::for_all_sources(working_folder()) : Settings::load(source);
  if (!settings.status() || !may_skip_passes(settings.policy())) link.reset();
  if (settings.enabled(Setting::disable)) return;
  if (parsed && !settings.status()) {
    complain(settings.status().error());
    parsed = std::unexpected(Counter::bad_setting);
  }
  const auto folder = StateFolder::open(settings);
  if (!folder) return;
  Counters counters(*folder);
  if (!parsed && !link) return counters.add(parsed.error());

  const auto result = [&] {
    OneShot one_shot(settings);
    const BeforeDying tidy([&] { one_shot.end(true); });
    if (link) return link_with_modes(call.command, *link, settings, *folder, counters);
    CompileJob job(call.command, *parsed, source, settings, *folder, counters);
    return compile(job, counters);
  }();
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
