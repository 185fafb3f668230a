#include "wrapper/link_job.h"

#include <sys/un.h>

#include <list>
#include <thread>

#include "base/text.h"
#include "integrations/gcc/plugin_contract.h"
#include "wrapper/attempt.h"
#include "wrapper/opening.h"

namespace mlwrap {
namespace {

// To the daemon, it is a compile whose source and output are the program.
struct Part {
  Part(Descriptor accepted, const StateFolder& folder, const protocol::Begin& begin)
      : channel(std::move(accepted)), daemon(folder, std::nullopt), talker([this, &begin] {
          daemon.ask<protocol::Opening>(begin);
          const Stopwatch watch;
          while (relay(channel.get(), {}, daemon.relay(), attempt)) {
          }
          attempt.wall_us = watch.elapsed_us();
        }) {}

  Descriptor channel;
  DaemonClient daemon;
  Attempt attempt;
  std::jthread talker;
};

// The kernel chooses the abstract name.
Descriptor listen_for_parts(std::string& name) {
  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener.get(), generic, sizeof address.sun_family) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0 || getsockname(listener.get(), generic, &size) != 0)
    return {};
  name = &address.sun_path[1];
  return listener;
}

// A build folder may lie outside its project, so the log must tell what the objects were made from.
// Gives the folder of one source, and the strictest policy that any was compiled under.
std::pair<std::string, Policy> origins_of(const gcc::Compile& link, DaemonClient& daemon) {
  std::pair<std::string, Policy> found("", Policy::fast);
  for (const gcc::Argument& input : link.arguments) {
    if (!input.name.empty()) continue;
    const auto logged = daemon.ask<protocol::Records>(protocol::Explain{real_path(input.value)});
    if (!logged || logged->records.empty()) continue;
    if (found.first.empty()) found.first = parent_of(logged->records[0].source);
    found.second = std::min(found.second, logged->records[0].policy);
  }
  return found;
}

// What the linker or GCC's driver says cannot come from a skipped pass, unless the link fails.
std::optional<Counter> reason_to_relink(const Finished& finished, const std::list<Part>& parts) {
  if (mentions_our_means(finished.err)) return Counter::own_trouble;
  const auto any = [&](auto holds) { return std::ranges::any_of(parts, holds, &Part::attempt); };
  if (finished.status() != 0 && any(&Attempt::tuned)) return Counter::tuned_failure;
  if (any([](const Attempt& one) { return one.tuned() && one.remarks.diagnosed; }))
    return Counter::late_message;
  return std::nullopt;
}

}  // namespace

std::expected<Finished, Counter> link_with_modes(const Command& command, const gcc::Compile& link,
                                                 const Settings& here, const StateFolder& folder,
                                                 Counters& counters) {
  DaemonClient daemon(folder, here.number(Setting::idle_seconds));
  const auto [folder_of_a_source, policy] = origins_of(link, daemon);
  const Settings settings =
      folder_of_a_source.empty() ? here : Settings::for_all_sources(folder_of_a_source);
  protocol::Begin begin = begin_for(command, link, settings);
  begin.policy = std::min(begin.policy, policy);
  if (!settings.status() || !may_skip_passes(begin.policy)) return std::unexpected(Counter::link);
  begin.source = begin.output;
  begin.no_look_up = {Counter::not_looked_up, "it is a link"};

  const auto opening = open_with(daemon, begin, command, link, settings);
  if (!opening) return std::unexpected(opening.error());
  if (opening->support.plugin.empty()) return std::unexpected(Counter::link);

  std::string name;
  const Descriptor listener = listen_for_parts(name);
  Command helped = command;
  add_plugin(helped, opening->support.plugin);
  helped.environment.push_back(std::string(gcc::kLinkVariable) + "=" + name);
  std::list<Part> parts;
  const auto admit = [&](const Finished&) {
    Descriptor channel(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!channel) return shutdown(listener.get(), SHUT_RDWR) != 0;
    if (protocol::own_users_process(channel.get()))
      parts.emplace_back(std::move(channel), folder, begin);
    return true;
  };
  auto finished =
      listener
          ? run(helped, {.mimic_terminal = true, .watched = listener.get(), .on_readable = admit})
          : failure("");
  for (Part& part : parts) {
    shutdown(part.channel.get(), SHUT_RD);
    part.talker.join();
  }
  if (!finished) return std::unexpected(Counter::no_resources);

  const auto doubt = reason_to_relink(*finished, parts);
  const bool diagnosed =
      std::ranges::any_of(parts, [](const Part& one) { return one.attempt.remarks.diagnosed; });
  Ending ending = finished->status() == 0 ? Ending::compiled : Ending::failed;
  if (doubt) ending = Ending::retried;
  bool tuned = false;
  for (Part& part : parts) {
    const auto done = part.daemon.ask<protocol::Done>(
        protocol::Finish{.ending = ending,
                         .late_message = diagnosed,
                         .discarded_messages = {},
                         .wall_us = part.attempt.wall_us,
                         .outcome = part.attempt.outcome.value_or(UnitOutcome{})});
    if (doubt) continue;
    tuned |= part.attempt.tuned();
    count_functions(part.attempt, counters);
    if (done) counters.add(Counter::saved_us, done->saved_us);
  }
  if (doubt) return std::unexpected(*doubt);
  counters.add(Counter::links);
  if (tuned) counters.add(Counter::tuned);
  return std::move(*finished);
}

}  // namespace mlwrap
