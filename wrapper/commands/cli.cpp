#include "wrapper/commands/cli.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/installation.h"
#include "base/text.h"
#include "wrapper/commands/commands.h"

namespace mlwrap {
namespace {

// Is given the words after "--", which are not ours to parse.
using Action = std::function<Result<int>(const Arguments& workload)>;

constexpr const char* kAbout =
    R"(mlwrap makes release builds faster: each function gets only the passes that it needs.

  make CC="mlwrap gcc" CXX="mlwrap g++"    or link mlwrap under the compiler's name
)";

// Makes `run` the action if the subcommand is chosen.
template <class Run>
void on(CLI::App* subcommand, Action& action, Run run) {
  subcommand->callback([&action, run = std::move(run)] {
    action = [run](const Arguments& workload) -> Result<int> {
      if constexpr (std::is_invocable_v<Run, Arguments>) {
        return run(workload);
      } else if (!workload.empty()) {
        return failure("this command takes nothing after --");
      } else if constexpr (std::is_same_v<decltype(run()), Result<int>>) {
        return run();
      } else {
        return run().map([] { return 0; });
      }
    };
  });
}

void add_stats(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::StatsOptions>();
  app.add_flag("--json", options->json, "Print JSON");
  app.add_flag("-z,--zero", options->zero, "Set the counters to zero");
  on(&app, action, [options] { return commands::stats(*options); });
}

void add_explain(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::ExplainOptions>();
  app.add_option("file", options->file, "A source or an object")->required();
  app.add_option("--export", options->export_folder, "Write the modes as a MODES folder");
  app.add_flag("--json", options->json, "Print JSON, with features and timings");
  on(&app, action, [options] { return commands::explain(*options); });
}

void add_config(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::ConfigOptions>();
  app.add_option("setting", options->setting, "NAME to print it; NAME=VALUE to save it");
  app.add_option("--for", options->source, "Show the settings that apply to this source");
  app.add_flag("--project", options->project, "Save in the project's file, not the user's");
  app.add_flag("--properties", options->properties, "List what an .hmod file can set");
  app.add_flag("--json", options->json, "Print JSON");
  on(&app, action, [options] { return commands::config(*options); });
}

void add_cache(CLI::App& app, Action& action) {
  using Choice = commands::CacheOptions::Action;
  const auto options = std::make_shared<commands::CacheOptions>();
  const auto add = [&](const char* name, Choice choice, const char* help) {
    return app.add_subcommand(name, help)->fallthrough()->callback([=] {
      options->action = choice;
    });
  };
  app.require_subcommand(0, 1)->add_flag("--json", options->json, "Print JSON");
  add("show", Choice::show, "Show its size (the default)");
  add("trim", Choice::trim, "Evict the least recently used entries")
      ->add_option("size", options->size, "Down to this size, not to max_size");
  add("verify", Choice::verify, "Read every entry, and remove the damaged ones");
  add("clear", Choice::clear, "Remove every entry");
  on(&app, action, [options] { return commands::cache(*options); });
}

// ccache's options, which run in its order.
Action add_habits(CLI::App& app) {
  using Choice = commands::CacheOptions::Action;
  const CLI::Option* clear = app.add_flag("-C,--clear")->description("As `cache clear`");
  const CLI::Option* limit =
      app.add_option("-M,--max-size", "As `config max_size=SIZE`")->type_name("SIZE");
  const CLI::Option* trim = app.add_flag("-c,--cleanup")->description("As `cache trim`");
  const CLI::Option* settings = app.add_flag("-p,--show-config")->description("As `config`");
  const CLI::Option* show = app.add_flag("-s,--show-stats")->description("As `stats`");
  const CLI::Option* zero = app.add_flag("-z,--zero-stats")->description("As `stats --zero`");
  app.add_flag("-v,--verbose")->group("");
  return [=](const Arguments&) {
    Result<> done;
    const auto run_if = [&](const CLI::Option* given, const auto& command) {
      if (done && *given) done = command();
    };
    run_if(clear, [] { return commands::cache({.action = Choice::clear}); });
    run_if(limit,
           [&] { return commands::config({.setting = "max_size=" + limit->as<std::string>()}); });
    run_if(*limit ? limit : trim, [] { return commands::cache({.action = Choice::trim}); });
    run_if(settings, [] { return commands::config({}); });
    run_if(show, [] { return commands::stats({}); });
    run_if(zero, [] { return commands::stats({.zero = true}); });
    return done.map([] { return 0; });
  };
}

void add_profile(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::ProfileOptions>();
  CLI::App* record =
      app.require_subcommand(1)->add_subcommand("record", "Run a workload under perf");
  CLI::App* import = app.add_subcommand("import", "Convert perf.data files, or lists of hot names");
  for (CLI::App* each : {record, import}) {
    each->add_option("-o,--output", options->output, "The profile to write")->required();
  }
  record->footer("The workload follows --, as in: mlwrap profile record -o app.profile -- ./app");
  import->add_option("files", options->inputs, "What to convert")->required();
  on(record, action,
     [options](const Arguments& workload) { return commands::profile_record(*options, workload); });
  on(import, action, [options] { return commands::profile_import(*options); });
}

void add_train(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::TrainOptions>();
  app.add_option("-o,--output", options->output, "The model to write")->required();
  app.add_option("--budget", options->budget_percent, "Extra run time to aim at, in percent")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 100.0));
  on(&app, action, [options] { return commands::train(*options); });
}

void add_daemon(CLI::App& app, Action& action) {
  const auto json = std::make_shared<bool>();
  app.require_subcommand(1);
  on(app.add_subcommand("start", "Start it now"), action, commands::daemon_start);
  on(app.add_subcommand("stop", "Wait until all is stored and it has gone"), action,
     commands::daemon_stop);
  CLI::App* status = app.add_subcommand("status", "Tell whether it runs");
  status->add_flag("--json", *json, "Print JSON");
  on(status, action, [json] { return commands::daemon_status(*json); });
}

struct CommandRow {
  std::string_view name;
  void (*add)(CLI::App&, Action&);
  const char* help;
};

constexpr std::array kCommands{
    CommandRow{"stats", add_stats, "Show counts, reasons and time saved"},
    CommandRow{"explain", add_explain, "Show why a file missed, and each function's mode"},
    CommandRow{"cache", add_cache, "Show, trim, verify or clear the cache"},
    CommandRow{"profile", add_profile, "Find out which functions are hot"},
    CommandRow{"config", add_config, "Show or change the settings"},
    CommandRow{"train", add_train, "Train a model on the logged compiles that had a profile"},
    CommandRow{"daemon", add_daemon, "Control the daemon, which otherwise looks after itself"},
};

}  // namespace

bool is_command(std::string_view word) {
  return word.starts_with('-') || word == "help" || find_row(kCommands, word) != nullptr;
}

int run_command(int argc, char** argv) {
  CLI::App app(kAbout, "mlwrap");
  app.set_version_flag("-V,--version", std::string("mlwrap ") + kVersion);
  app.require_subcommand(0, 1);
  Action action = add_habits(app);
  for (const CommandRow& row : kCommands) {
    row.add(*app.add_subcommand(std::string(row.name), row.help), action);
  }
  app.add_subcommand("help")->group("")->callback([&app] {
    app.clear();
    throw CLI::CallForHelp();
  });
  char** end = argv + argc;
  char** dashes = std::find(argv, end, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.count_all() <= 1) {
    std::cerr << app.help();
    return 2;
  }
  const Result<int> status = action({std::min(dashes + 1, end), end});
  if (!status) complain(status.error());
  return status.value_or(1);
}

}  // namespace mlwrap
