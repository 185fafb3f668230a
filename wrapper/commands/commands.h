// mlwrap's own commands, one to a file. cli.cpp fills in their options.
#pragma once

#include <string>

#include "base/json_file.h"
#include "base/process.h"
#include "base/settings.h"
#include "daemon/client.h"
#include "predictor/model_store.h"
#include "predictor/train.h"
#include "wrapper/one_shot.h"

namespace mlwrap::commands {

struct Context;

struct RunBuildOptions {
  bool quiet = false;
  std::string report;
};
// Ends as the build does, unless it could not be started.
Result<int> run_build(const RunBuildOptions& options, const Arguments& words);

struct ReportOptions {
  // With neither of these, a page of the usual name is written.
  std::string page{};
  std::string trace{};
  std::string since{};
  bool all = false;
};
Result<> make_report(const ReportOptions& options);
// With no start, of the last build.
Result<> write_report(const Context& context, const ReportOptions& options,
                      std::optional<uint64_t> start_us);

struct DoctorOptions {
  Arguments compilers;
  bool json = false;
};
// Gives 1 if it finds a fault.
Result<int> doctor(DoctorOptions options);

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

struct SliceOptions {
  bool check = false;
};
// `words` is a compile's command.
Result<> slice(const SliceOptions& options, const Arguments& words);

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

// What a search or a training is to make faster.
enum class Goal : uint8_t { compile, run, both };

struct TrainOptions {
  // With none, the log is read.
  Arguments rows;
  // With none, the result is offered as the current model.
  std::string output;
  // Set to train from nothing.
  std::optional<Learner> learner;
  double budget_percent = 100 * kDefaultBudget;
  std::string hpredict;
  bool evaluate = false;
  // To evaluate in place of the learners, or to add extras to.
  std::string model;
  bool json = false;
  Goal goal = Goal::compile;
  // These three are for the extras. A grammar is a file; by default it is derived from the trees.
  uint32_t features = 1000;
  uint64_t seed = 1;
  std::array<std::string, kSpaces.size()> grammars;
};
Result<> train(const TrainOptions& options);
Result<> train_extras(const TrainOptions& options);
Result<> evaluate(const TrainOptions& options, Programs programs);

struct FeaturesOptions {
  // Files and folders.
  Arguments trees;
  bool loops = false;
  std::string output;
  std::string family;
  std::string grammar;
  uint32_t count = 100;
  uint64_t seed = 1;
  Arguments features;
  std::string features_file;
};
// `words` is a compile or a build. Gives its exit status.
Result<int> features_dump(const FeaturesOptions& options, Arguments words);
Result<> features_grammar(const FeaturesOptions& options);
Result<> features_generate(const FeaturesOptions& options);
Result<> features_evaluate(const FeaturesOptions& options);

Json describe_models(const ModelStore& store);
// `name` is as for `Context::model`.
Result<> model_list(bool json);
Result<> model_show(const std::string& name, bool json);
Result<> model_export(const std::string& name, const std::string& file);
Result<> model_import(const std::string& file);
Result<> model_rollback(const std::string& to);
Result<> model_freeze(bool frozen);

struct ShareOptions {
  // Or else fetch.
  bool publish = false;
  // model, profile or log.
  std::string what;
  std::string file;
  std::string name = "default";
};
Result<> share(const ShareOptions& options);

struct TuneOptions {
  std::string build;
  std::string run;
  std::string folder = "mlwrap-tune";
  // Of the program, in its training rows.
  std::string name;
  uint32_t most_functions = 100;
  Goal goal = Goal::both;
  // These three are for the extras. A budget of 0 has no end.
  uint32_t most_orders = 20;
  uint32_t budget_seconds = 600;
  uint32_t pairs = 10;
  bool timed = false;
  bool status_only = false;
  bool restart = false;
  bool bisect = false;
  // For `bisect`: what counts as too slow.
  std::optional<double> slower_percent;
};
Result<> tune(TuneOptions options);

Result<> daemon_start();
Result<> daemon_stop();
// Becomes the daemon, in place of any that runs.
Result<> daemon_run();
// Gives 3 if none runs, as init scripts do; JSON says so itself, and always gives 0.
Result<int> daemon_status(bool json);

// The settings and the state folder, for a command that needs them.
struct Context {
  Settings settings;
  StateFolder folder;
  OneShot one_shot{settings};

  static Result<Context> open();
  // Starts the daemon if need be.
  [[nodiscard]] DaemonClient connect() const;
  // By its id or its file. With no name, the one that compiles here would use.
  [[nodiscard]] Result<Model> model(const std::string& name) const;
};

}  // namespace mlwrap::commands
