#include "wrapper/opening.h"

#include <thread>

#include "base/text.h"

namespace mlwrap {

protocol::Begin begin_for(const Command& user_command, const gcc::Compile& compile,
                          const Settings& settings) {
  return {.compiler = compiler_identity(user_command, compile, PluginSupply::of(settings)),
          .source = {},
          .output = real_path(compile.output),
          .policy = settings.policy(),
          .profile = settings.text(Setting::profile),
          .modes = settings.text(Setting::modes),
          .model = settings.text(Setting::model),
          .sample = settings.number(Setting::sample),
          .extras = settings.text(Setting::extras),
          .call = {},
          .max_bytes = cache_limit(settings),
          .started_us = unix_us()};
}

std::expected<protocol::Opening, Counter> open_with(DaemonClient& daemon,
                                                    const protocol::Begin& begin,
                                                    const Command& user_command,
                                                    const gcc::Compile& compile,
                                                    const Settings& settings) {
  using namespace std::chrono_literals;
  constexpr auto kLongestWait = 10min;
  auto opening = daemon.ask<protocol::Opening>(begin);
  for (auto waited = 0us; opening && opening->busy;) {
    if (waited > kLongestWait) return std::unexpected(Counter::no_resources);
    const auto pause = std::clamp<std::chrono::microseconds>(waited / 8, 200us, 100ms);
    std::this_thread::sleep_for(pause);
    waited += pause;
    opening = daemon.ask<protocol::Opening>(protocol::LookAgain{});
  }
  if (!opening) return std::unexpected(daemon.trouble());
  if (!opening->error.empty()) {
    complain(opening->error);
    return std::unexpected(Counter::bad_setting);
  }
  if (opening->hit.empty() && !opening->support.probed) {
    opening->support = probe(user_command, compile, PluginSupply::of(settings));
    daemon.tell(Frame::of(opening->support));
  }
  return std::move(*opening);
}

}  // namespace mlwrap
