#include "wrapper/commands/cli.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/installation.h"
#include "base/text.h"
#include "predictor/generated/families.h"
#include "wrapper/commands/commands.h"
#include "wrapper/commands/self_description.h"
#include "wrapper/farm/worker.h"

namespace mlwrap {
namespace {

// Is given the words after "--", which are not ours to parse.
using Action = std::function<Result<int>(const Arguments& workload)>;

constexpr const char* kAbout =
    R"(mlwrap makes release builds faster: each function gets only the passes that it needs.

  mlwrap run -- make -j8    or    make CC="mlwrap gcc" CXX="mlwrap g++"
)";

// Their values for a large project's functions fill gigabytes.
constexpr uint32_t kMostFeatures = 100'000;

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
        return run().transform([] { return 0; });
      }
    };
  });
}

void add_run(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::RunBuildOptions>();
  app.add_option("--report", options->report, "Write the build's report to this file");
  app.add_flag("-q,--quiet", options->quiet, "Show neither progress nor a summary");
  app.footer("The build follows --, as in: mlwrap run -- make -j8");
  on(&app, action,
     [options](const Arguments& words) { return commands::run_build(*options, words); });
}

void add_report(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::ReportOptions>();
  app.add_option("-o,--output", options->page, "The page to write, if not mlwrap-report.html");
  app.add_option("--trace", options->trace, "Write Chrome trace JSON to this file");
  CLI::Option* since = app.add_option(
      "--since", options->since, "Cover so long a time, such as 15m or 2h, not the last build");
  app.add_flag("--all", options->all, "Cover all that is remembered")->excludes(since);
  on(&app, action, [options] { return commands::make_report(*options); });
}

void add_doctor(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::DoctorOptions>();
  app.add_option("compilers", options->compilers, "Those to check, if not $CC and $CXX, or gcc");
  app.add_flag("--json", options->json, "Print JSON");
  on(&app, action, [options] { return commands::doctor(*options); });
}

// These two are left out of the help.
void add_self_description(CLI::App& app, Action& action) {
  CLI::App* help = app.add_subcommand("help")->group("");
  const CLI::Option* man = help->add_flag("--man");
  help->callback([&app, man] {
    if (*man) {
      std::cout << man_page_for(app);
      throw CLI::Success();
    }
    app.clear();
    throw CLI::CallForHelp();
  });
  on(app.add_subcommand("complete")->group(""), action,
     [&app](const Arguments& words) -> Result<int> {
       for (const std::string& word : completions_for(app, words)) std::cout << word << '\n';
       return 0;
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

void add_slice(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::SliceOptions>();
  app.add_flag("--check", options->check, "Compare the slicer's tokens with the compiler's");
  app.footer("The compile follows --, as in: mlwrap slice -- gcc -O2 -c app.c");
  on(&app, action, [options](const Arguments& words) {
    return commands::slice(*options, words).transform([] { return 0; });
  });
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
    return done.transform([] { return 0; });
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

// `goals` holds the names of the first so many.
void add_goal(CLI::App& app, commands::Goal& goal, const Arguments& goals, const char* help) {
  app.add_option("--goal")
      ->description(help)
      ->transform(CLI::IsMember(goals, CLI::ignore_case).description(""))
      ->each([&goal, goals](const std::string& name) {
        goal = static_cast<commands::Goal>(std::ranges::find(goals, name) - goals.begin());
      });
}

void add_train(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::TrainOptions>();
  CLI::Option* rows =
      app.add_option("rows", options->rows, "Files from `mlwrap tune`; with none, the log");
  CLI::Option* output = app.add_option("-o,--output", options->output,
                                       "Write the model here, and leave the current one");
  const auto names =
      kLearners | std::views::transform(&LearnerRow::name) | std::ranges::to<Arguments>();
  app.add_option("--learner", "Train from nothing, with this learner")
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->each(
          [options](const std::string& name) { options->learner = find_row(kLearners, name)->id; })
      ->needs(rows, output);
  app.add_option("--budget", options->budget_percent,
                 "From nothing: extra run time to aim at, in percent")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 100.0).description(""));
  app.add_option("--hpredict", options->hpredict,
                 "Also write the classifiers' weights in this folder");
  CLI::Option* evaluate =
      app.add_flag("--evaluate", options->evaluate, "Compare the learners by cross-validation")
          ->needs(rows)
          ->excludes(output);
  app.add_option("--model", options->model,
                 "Evaluate this id or file instead, or add the extras to it");
  add_goal(app, options->goal, {"compile", "run"},
           "Learn which passes to skip (compile, the default) or the extras (run)");
  app.add_option("--features", options->features, "For extras: generate so many features")
      ->capture_default_str()
      ->check(CLI::Range(1U, kMostFeatures).description(""));
  app.add_option("--seed", options->seed, "For extras: seeds the features")->capture_default_str();
  app.add_option("--loop-grammar", options->grammars[index_of(Space::unrolling)],
                 "For extras: a grammar of your own for loops");
  app.add_option("--function-grammar", options->grammars[index_of(Space::phase_order)],
                 "The same for functions");
  app.add_flag("--json", options->json, "Print the evaluation as JSON")->needs(evaluate);
  on(&app, action, [options] { return commands::train(*options); });
}

void add_features(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::FeaturesOptions>();
  options->family = kDefaultFamily.name;
  app.require_subcommand(1);
  CLI::App* dump =
      app.add_subcommand("dump", "Print the functions and loops of a compile as trees");
  CLI::App* grammar = app.add_subcommand("grammar", "Print a grammar of features for some trees");
  CLI::App* generate = app.add_subcommand("generate", "Print features that tell the trees apart");
  CLI::App* evaluate = app.add_subcommand("evaluate", "Print the values of features as CSV");
  dump->add_option("-o,--output", options->output, "Write them to this file");
  dump->footer("A compile or a build follows --, as in: mlwrap features dump -- gcc -O2 -c app.c");
  for (CLI::App* each : {grammar, generate, evaluate}) {
    each->add_option("trees", options->trees, "Files of trees, or folders of them")->required();
    each->add_flag("--loops", options->loops, "Take the loops, not the functions");
  }
  const auto names =
      kFamilies | std::views::transform(&FamilyRow::name) | std::ranges::to<Arguments>();
  for (CLI::App* each : {grammar, generate}) {
    each->add_option("--family", options->family, "The grammar's power and bias")
        ->transform(CLI::IsMember(names, CLI::ignore_case))
        ->capture_default_str();
  }
  generate->add_option("--grammar", options->grammar, "A grammar of your own")
      ->excludes("--family");
  generate->add_option("-n,--count", options->count, "How many")
      ->capture_default_str()
      ->check(CLI::Range(1U, kMostFeatures).description(""));
  generate->add_option("--seed", options->seed, "The same seed gives the same features")
      ->capture_default_str();
  // Otherwise CLI11 would take more words, and split a text that is in brackets.
  evaluate->add_option("-f,--feature", options->features, "A feature; give it again for more")
      ->allow_extra_args(false);
  evaluate->add_option("--from", options->features_file, "A file with a feature on each line");
  on(dump, action,
     [options](const Arguments& words) { return commands::features_dump(*options, words); });
  on(grammar, action, [options] { return commands::features_grammar(*options); });
  on(generate, action, [options] { return commands::features_generate(*options); });
  on(evaluate, action, [options] { return commands::features_evaluate(*options); });
}

void add_model(CLI::App& app, Action& action) {
  struct Options {
    std::string model;
    std::string file;
    bool flag = false;
  };
  const auto given = std::make_shared<Options>();
  app.require_subcommand(1);
  CLI::App* list = app.add_subcommand("list", "List the models, and the last retraining");
  CLI::App* show =
      app.add_subcommand("show", "Tell a model's kind and run-time cost, and print its trees");
  CLI::App* rollback =
      app.add_subcommand("rollback", "Go back, and never use the later models' objects");
  CLI::App* freeze = app.add_subcommand("freeze", "Stop retraining");
  CLI::App* write = app.add_subcommand("export", "Write a model to a file");
  CLI::App* read = app.add_subcommand("import", "Make a file's model the current one");
  for (CLI::App* each : {list, show}) each->add_flag("--json", given->flag, "Print JSON");
  for (CLI::App* each : {write, read})
    each->add_option("file", given->file, "The model's file")->required();
  for (CLI::App* each : {show, write})
    each->add_option("model", given->model, "An id, `shipped` or a file; else the one in use here");
  rollback->add_option("model", given->model, "An id or `shipped`; else the one before");
  freeze->add_flag("--off", given->flag, "Allow it again");
  on(list, action, [given] { return commands::model_list(given->flag); });
  on(show, action, [given] { return commands::model_show(given->model, given->flag); });
  on(rollback, action, [given] { return commands::model_rollback(given->model); });
  on(freeze, action, [given] { return commands::model_freeze(!given->flag); });
  on(write, action, [given] { return commands::model_export(given->model, given->file); });
  on(read, action, [given] { return commands::model_import(given->file); });
}

void add_remote(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::ShareOptions>();
  app.require_subcommand(1);
  CLI::App* publish =
      app.add_subcommand("publish", "Give the team a model, a profile or this machine's log");
  CLI::App* fetch =
      app.add_subcommand("fetch", "Take the team's model, its profile, or all logs merged");
  for (CLI::App* each : {publish, fetch}) {
    each->add_option("what", options->what, "What to move")
        ->required()
        ->transform(CLI::IsMember({"model", "profile", "log"}, CLI::ignore_case));
    each->add_option("file", options->file,
                     "The profile's or the merged log's file, or the model to publish");
    each->add_option("--name", options->name, "Keeps one project's apart from another's")
        ->capture_default_str();
    on(each, action, [options, publishing = each == publish] {
      options->publish = publishing;
      return commands::share(*options);
    });
  }
}

// Left out of the help: distccd runs it, with the options of a compiler.
void add_work(CLI::App& app, Action& action) {
  const auto paths = std::make_shared<std::array<std::string, 2>>();
  CLI::App* work = app.add_subcommand("work")->group("");
  work->add_option("-c", paths->front())->required();
  work->add_option("-o", paths->back())->required();
  on(work, action, [paths] { return farm::work(paths->front(), paths->back()); });
}

void add_tune(CLI::App& app, Action& action) {
  const auto options = std::make_shared<commands::TuneOptions>();
  app.add_option("--build", options->build, "A shell command that builds through mlwrap")
      ->required();
  app.add_option("--run", options->run, "A shell command that runs a workload")->required();
  app.add_option("-o,--output", options->folder, "The folder for results and progress")
      ->capture_default_str();
  app.add_option("--measure", "instructions (the default; needs Valgrind) or time (needs perf)")
      ->transform(CLI::IsMember({"instructions", "time"}, CLI::ignore_case).description(""))
      ->each([options](const std::string& measure) { options->timed = measure == "time"; });
  app.add_option("--functions", options->most_functions, "Search at most so many hot functions")
      ->capture_default_str();
  add_goal(app, options->goal, {"compile", "run", "both"},
           "What to make faster: compile, run or both (the default)");
  CLI::Option* orders = app.add_option("--orders", options->most_orders, "Try so many phase orders")
                            ->capture_default_str();
  CLI::Option* budget = app.add_option("--budget", options->budget_seconds,
                                       "Try extras for so many seconds; 0 for no limit")
                            ->capture_default_str();
  app.add_flag_callback(
         "--exhaustive",
         [options] {
           options->most_orders = UINT32_MAX;
           options->budget_seconds = 0;
         },
         "Try every factor and every order")
      ->excludes(orders, budget);
  app.add_option("--pairs", options->pairs, "Time the best extras so often; with 0, none is pinned")
      ->capture_default_str();
  app.add_option("--name", options->name, "The program's name in the training rows");
  app.add_flag("--status-only", options->status_only, "Judge a run by its status, not its output");
  app.add_flag("--restart", options->restart, "Discard the progress of an earlier search");
  CLI::Option* bisect = app.add_flag("--bisect", options->bisect,
                                     "Find the function and pass that make the run fail");
  app.add_option("--slower", options->slower_percent,
                 "With --bisect: or that slow it by over so many percent")
      ->needs(bisect)
      ->check(CLI::Range(0.0, 1e6).description(""));
  on(&app, action, [options] { return commands::tune(*options); });
}

void add_daemon(CLI::App& app, Action& action) {
  const auto json = std::make_shared<bool>();
  app.require_subcommand(1);
  on(app.add_subcommand("start", "Start it now"), action, commands::daemon_start);
  on(app.add_subcommand("stop", "Wait until all is stored and it has gone"), action,
     commands::daemon_stop);
  on(app.add_subcommand("run", "Be the daemon until stopped, as for systemd"), action,
     commands::daemon_run);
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
    CommandRow{"run", add_run, "Run any build with its compilers wrapped"},
    CommandRow{"doctor", add_doctor, "Check the installation, and tell how to mend it"},
    CommandRow{"report", add_report, "Write a page on where a build's time went"},
    CommandRow{"stats", add_stats, "Show counts, reasons and time saved"},
    CommandRow{"explain", add_explain, "Show why a file missed, and each function's mode"},
    CommandRow{"slice", add_slice, "List the declarations that a C unit needs"},
    CommandRow{"cache", add_cache, "Show, trim, verify or clear the cache"},
    CommandRow{"profile", add_profile, "Find out which functions are hot"},
    CommandRow{"config", add_config, "Show or change the settings"},
    CommandRow{"tune", add_tune,
               "Search for each hot function's mode, or for the pass behind a fault"},
    CommandRow{"train", add_train, "Train a model on the log or on searches, or evaluate one"},
    CommandRow{"model", add_model, "List, roll back, freeze, export or import models"},
    CommandRow{"remote", add_remote, "Share a model, a profile and training logs with a team"},
    CommandRow{"features", add_features,
               "Export code as trees, and generate and evaluate features of them"},
    CommandRow{"daemon", add_daemon, "Control the daemon, which otherwise looks after itself"},
};

// As with `time` or `nice`, a build may follow the options of `run` with no dashes in between.
char** end_of_own_words(char** start, char** end) {
  char** dashes = std::find(start, end, std::string_view("--"));
  if (dashes - start < 2 || std::string_view(start[1]) != "run") return dashes;
  return std::find_if(start + 2, dashes, [](char*& word) {
    return word[0] != '-' && std::string_view((&word)[-1]) != "--report";
  });
}

}  // namespace

bool is_command(std::string_view word) {
  return word.starts_with('-') || word == "help" || word == "complete" || word == "work" ||
         find_row(kCommands, word) != nullptr;
}

int run_command(int argc, char** argv) {
  CLI::App app(kAbout, "mlwrap");
  app.set_version_flag("-V,--version", std::string("mlwrap ") + kVersion);
  app.require_subcommand(0, 1);
  Action action = add_habits(app);
  for (const CommandRow& row : kCommands) {
    row.add(*app.add_subcommand(std::string(row.name), row.help), action);
  }
  add_self_description(app, action);
  add_work(app, action);
  char** end = argv + argc;
  char** dashes = end_of_own_words(argv, end);
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.count_all() <= 1) {
    std::cerr << app.help();
    return 2;
  }
  const Result<int> status =
      action({dashes != end && std::string_view(*dashes) == "--" ? dashes + 1 : dashes, end});
  if (!status) complain(status.error());
  return status.value_or(1);
}

}  // namespace mlwrap
