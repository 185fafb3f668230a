#include "wrapper/commands/commands.h"

namespace mlwrap::commands {

Result<Context> Context::open() {
  const Settings settings = Settings::load();
  if (!settings.status()) return failure(settings.status().error());
  return StateFolder::open(settings).map(
      [&](StateFolder folder) { return Context{settings, std::move(folder)}; });
}

DaemonClient Context::connect() const { return {folder, settings.number(Setting::idle_seconds)}; }

tl::unexpected<std::string> daemon_failure(const DaemonClient& client) {
  return failure(std::string(kCounters[index_of(client.trouble())].help));
}

}  // namespace mlwrap::commands
