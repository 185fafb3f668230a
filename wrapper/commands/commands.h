// mlwrap's own commands, one to a file. cli.cpp fills in their options.
#pragma once

#include <string>

#include "base/process.h"
#include "base/settings.h"
#include "daemon/client.h"

namespace mlwrap::commands {

struct StatsOptions {
  bool json = false;
  bool zero = false;
};
Result<> stats(const StatsOptions& options);

struct ExplainOptions {
  std::string file;
  std::string export_folder;
  bool json = false;
};
Result<> explain(const ExplainOptions& options);

struct ConfigOptions {
  // `NAME` to print one setting; `NAME=VALUE` to save it.
  std::string setting{};
  std::string source{};
  bool project = false;
  bool properties = false;
  bool json = false;
};
Result<> config(const ConfigOptions& options);

struct CacheOptions {
  enum class Action : uint8_t { show, trim, verify, clear };
  Action action = Action::show;
  // To trim to, in place of the limit.
  std::string size{};
  bool json = false;
};
Result<> cache(const CacheOptions& options);

struct ProfileOptions {
  std::string output;
  Arguments inputs;
};
// Gives the exit status of the workload.
Result<int> profile_record(const ProfileOptions& options, const Arguments& workload);
Result<> profile_import(const ProfileOptions& options);

struct TrainOptions {
  std::string output;
  double budget_percent = 0.6;
};
Result<> train(const TrainOptions& options);

Result<> daemon_start();
Result<> daemon_stop();
// Gives 3 if none runs, as init scripts do; JSON says so itself, and always gives 0.
Result<int> daemon_status(bool json);

// The settings and the state folder, for a command that needs them.
struct Context {
  Settings settings;
  StateFolder folder;

  static Result<Context> open();
  // Starts the daemon if need be.
  [[nodiscard]] DaemonClient connect() const;
};

tl::unexpected<std::string> daemon_failure(const DaemonClient& client);

}  // namespace mlwrap::commands
