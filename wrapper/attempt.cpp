#include "wrapper/attempt.h"

#include <ranges>

#include "base/text.h"
#include "integrations/gcc/plugin_contract.h"
#include "integrations/gcc/slicing.h"
#include "wrapper/probe.h"

namespace mlwrap {
namespace {

// GCC ends with this note whenever there were warnings, which the front end decides alone.
constexpr std::string_view kClosingNote = "may have been intended to silence earlier diagnostics";

struct Channel {
  Descriptor ours;
  Descriptor plugins;

  bool open() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return false;
    ours = Descriptor(ends[0]);
    plugins = inheritable_copy(Descriptor(ends[1]));
    // A compiler that is killed in mid-message must not leave us waiting.
    const timeval patience{30, 0};
    setsockopt(ours.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(ours.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    return static_cast<bool>(plugins);
  }
};

}  // namespace

bool relay(int channel, const Finished& so_far, const DaemonClient::Relay& daemon,
           Attempt& attempt) {
  const auto message = receive_frame(channel);
  if (message && message->kind == UnitOutcome::kKind) {
    attempt.outcome = message->as<UnitOutcome>();
    return true;
  }
  if (const auto remarks = message ? message->as<Remarks>() : std::nullopt) {
    attempt.remarks = *remarks;
    return true;
  }
  if (auto quoted = message ? message->as<QuotedPaths>() : std::nullopt) {
    attempt.quoted_paths = std::move(quoted->paths);
    return true;
  }
  if (auto shown = message ? message->as<Trees>() : std::nullopt) {
    attempt.trees.append_range(std::views::as_rvalue(shown->trees));
    return true;
  }
  if (message && message->kind == Question::kKind) {
    const auto answer = daemon(*message);
    attempt.lost_daemon |= !answer;
    if (send_bytes(channel, answer.value_or(Frame::of(Answer{})).bytes())) return true;
  }
  if (message && message->kind == UnitFacts::kKind) {
    // A script may run the compiler twice. Only the first run is planned, and logged.
    const bool first = !attempt.printed_before_plan;
    const auto plan = first ? daemon(*message) : std::nullopt;
    if (first) {
      attempt.printed_before_plan = so_far.err.size();
      attempt.lost_daemon = !plan;
      attempt.plan_skips_passes =
          plan &&
          std::ranges::any_of(plan->as<UnitPlan>().value_or(UnitPlan{}).functions,
                              [](const FunctionPlan& one) { return one.mode != kFullMode; });
    }
    if (send_bytes(channel, plan.value_or(Frame::of(UnitPlan{})).bytes())) return true;
  }
  shutdown(channel, SHUT_RDWR);
  return false;
}

bool Attempt::tuned() const { return outcome ? outcome->refused_a_pass() : plan_skips_passes; }

std::string Attempt::late_text() const {
  return finished.err.substr(printed_before_plan.value_or(0));
}

bool Attempt::late_message() const {
  if (!printed_before_plan) return false;
  const std::string text = late_text();
  const auto lines = split(text, '\n');
  return !std::ranges::all_of(lines, [](std::string_view line) {
    return line.empty() || line.ends_with("At top level:") || line.ends_with("At global scope:") ||
           contains(line, kClosingNote);
  });
}

Result<Attempt> attempt_compile(Command command, const Means& means,
                                const DaemonClient::Relay& daemon) {
  Attempt attempt;
  Channel channel;
  RunOptions options{.mimic_terminal = true};
  if (means.cheap_flags) add_cheap_flags(command);
  if (means.trace_bytes > 0) {
    attempt.trace = std::make_unique<cache::Trace>(means.trace_bytes);
    attempt.trace->attach(command);
  }
  if (means.preload) add_preload(command);
  if (means.overlay != nullptr) means.overlay->attach(command);
  if (!means.plugin.empty()) {
    if (!channel.open()) return system_failure("socketpair");
    add_plugin(command, means.plugin);
    command.environment.push_back(std::string(gcc::kChannelVariable) + "=" +
                                  std::to_string(channel.plugins.get()));
    if (means.trees) command.environment.push_back(std::string(gcc::kTreesVariable) + "=1");
    options.watched = channel.ours.get();
    options.on_readable = [&](const Finished& so_far) {
      return relay(channel.ours.get(), so_far, daemon, attempt);
    };
  }
  const Stopwatch watch;
  auto finished = run(command, options);
  if (!finished) return failure(finished.error());
  attempt.finished = std::move(*finished);
  attempt.sliced = means.overlay != nullptr;
  attempt.strayed_from_slice = attempt.sliced && !means.overlay->was_read_as_planned();
  attempt.wall_us = watch.elapsed_us();
  return attempt;
}

void count_functions(const Attempt& attempt, Counters& counters) {
  if (!attempt.outcome) return;
  for (const FunctionOutcome& function : attempt.outcome->functions) {
    counters.add(Counter::functions);
    if (function.refused_a_pass) counters.add(Counter::functions_tuned);
    if (function.guards != 0) counters.add(Counter::functions_guarded);
  }
}

std::optional<Counter> reason_to_retry(const Attempt& attempt) {
  const int status = attempt.finished.status();
  if (attempt.doubts_prefix) return Counter::prefix_failure;
  // GCC exits with 1 for a fault in the source, and with 4 for one in itself.
  if (status > 1 || mentions_our_means(attempt.finished.err)) return Counter::own_trouble;
  if (attempt.sliced && (status != 0 || attempt.strayed_from_slice ||
                         gcc::may_depend_on_whole_unit(attempt.finished.err))) {
    return Counter::slice_failure;
  }
  if (!attempt.tuned()) return std::nullopt;
  if (status != 0) return Counter::tuned_failure;
  if (attempt.late_message()) return Counter::late_message;
  return std::nullopt;
}

}  // namespace mlwrap
