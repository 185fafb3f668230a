#include <print>

#include "base/json_file.h"
#include "daemon/lifecycle.h"
#include "daemon/protocol.h"
#include "integrations/gcc/plugin_builder.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {

Result<> daemon_start() {
  return Context::open().and_then([](const Context& context) -> Result<> {
    DaemonClient daemon = context.connect();
    if (!daemon.ask<protocol::Status>(protocol::AskStatus{})) return daemon.as_failure();
    return {};
  });
}

Result<> daemon_stop() {
  // Stopping must work whatever else is wrong with the settings.
  const Settings settings = Settings::load();
  const std::string& path = settings.text(Setting::dir);
  if (!file_exists(path)) return {};
  return StateFolder::open(path).and_then(stop_daemon).and_then([&] {
    return gcc::PluginBuilder::stop(plugins_folder(settings));
  });
}

Result<> daemon_run() {
  return Context::open().and_then([](const Context& context) {
    return stop_daemon(context.folder).and_then([&]() -> Result<> {
      become_daemon(context.folder, context.settings.number(Setting::idle_seconds), true);
      return system_failure(kDaemonFile);
    });
  });
}

Result<int> daemon_status(bool json) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  const auto pid = daemon_pid(context->folder);
  Json report{{"running", pid.has_value()}, {"dir", context->folder.path()}};
  std::string text = "not running";
  if (pid) {
    DaemonClient daemon(context->folder, std::nullopt);
    const auto status = daemon.ask<protocol::Status>(protocol::AskStatus{});
    report["pid"] = *pid;
    text = std::format("running as process {}", *pid);
    if (status) {
      const double seconds = static_cast<double>(status->cpu_us) / 1e6;
      report.update({{"cpu_seconds", seconds},
                     {"peak_rss_kb", status->peak_rss_kb},
                     {"logged_compiles", status->logged_compiles},
                     {"pending_precompiles", status->pending_precompiles}});
      text += std::format(": {:.2f} s of CPU, {} MiB at its peak, {} compiles logged", seconds,
                          status->peak_rss_kb / 1024, status->logged_compiles);
    } else {
      report["trouble"] = daemon.as_failure().error();
      text += ", but " + daemon.as_failure().error();
    }
  }
  std::print("{}", json ? to_text(report) : text + "\n");
  return pid || json ? 0 : 3;
}

}  // namespace mlwrap::commands
