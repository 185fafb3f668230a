#include <fcntl.h>
#include <sys/file.h>

#include <print>

#include "base/digest.h"

#include "daemon/lifecycle.h"
#include "predictor/model_store.h"
#include "predictor/names.h"
#include "predictor/pins.h"
#include "predictor/search.h"
#include "wrapper/commands/tuning.h"

namespace mlwrap::commands {
namespace {

// The number is the format's.
constexpr const char* kStateFile = "/search-1";
constexpr const char* kTunedName = "tuned";
// Tells that the folder is ours to write in, and holds the path of the project.
constexpr const char* kMarkFile = "/.mlwrap-tune";

std::string own_modes_folder(const Trial& plain) {
  return Settings::load(plain.units.front().source).text(Setting::modes);
}

// The user's word wins, unless it is only a default or an earlier search's.
void leave_out_pinned(Assignment& found, const Pins& pins, const Trial& plain) {
  for (const CompileRecord& unit : plain.units) {
    for (const FunctionFacts& function : unit.facts.functions) {
      const NamedMode* pin = pins.find(unit.source, function.symbol.name);
      if (pin != nullptr && pin->name != "default" && !pin->name.starts_with(kTunedName)) {
        found.pins.erase(function.symbol.name);
      }
    }
  }
}

Result<> write_results(const Workshop& workshop, const SearchState& state,
                       const FoundExtras& extras) {
  const TuneOptions& options = workshop.options;
  Program program = rows_from(workshop.plain_runs.front(), state);
  program.name = options.name.empty() ? name_of(working_folder()) : options.name;
  const Trial& plain = workshop.plain_runs.front();
  const std::string own = own_modes_folder(plain);
  program.timed = options.timed;
  add_speedups(extras.search, program);
  Assignment found = state.best_modes();
  // Extras were judged beside every pass.
  for (const auto& [quest, winner] : std::views::zip(extras.search.quests, extras.winners)) {
    if (winner.extras != Extras{}) found.pins[quest.symbol] = kFullMode.with(winner.extras);
  }
  if (!own.empty()) {
    const auto pins = Pins::read(own);
    if (!pins) return failure(pins.error());
    leave_out_pinned(found, *pins, plain);
  }
  PinnedGroups groups;
  for (const auto& [symbol, mode] : found.pins) groups.add(kTunedName, mode, symbol);
  return replace_file(options.folder + "/training.rows", format_rows(program)).and_then([&] {
    return workshop.install_modes(groups);
  });
}

void print_findings(const Trial& plain, const SearchState& state) {
  std::print("{:<40} {:>7} {:>8} {:>9} {:>6}\n", "function", "share", "compile", "run time",
             "steps");
  for (const Subject& subject : state.subjects) {
    std::print("{:<40.40} {:>6.1f}% ", readable_name(subject.symbol),
               100 * plain.cost_of(subject.name) / plain.total());
    if (subject.given_up) {
      std::print("keeps every pass: its unit takes no modes\n");
      continue;
    }
    std::print("{:>7.0f}% {:>+8.2f}% {:>6}\n",
               100 * subject.best_compile_us / subject.plain.total_us(),
               100 * subject.finding.best_loss, std::ranges::count_if(kSteps, [&](Step step) {
                 return step.runs_in(subject.finding.best);
               }));
  }
}

double compile_seconds(const Trial& trial) {
  double us = 0;
  for (const CompileRecord& unit : trial.units) us += static_cast<double>(unit.wall_us);
  return us / 1e6;
}

Result<> search_project(const Workshop& workshop) {
  const auto& [options, lab, progress, plain_runs, model_setting] = workshop;
  const Trial& plain = plain_runs.front();
  auto checkpoint = Checkpoint<SearchState>::resume(
      workshop, kStateFile, SearchState::start(plain_runs, options.most_functions));
  if (!checkpoint) return failure(checkpoint.error());
  SearchState& state = checkpoint->state;
  if (state.subjects.empty() && options.most_functions > 0) {
    return failure(
        "the run command ran no function that the build command compiled with "
        "optimisation; are the programs stripped?");
  }
  const auto save = [&] {
    const size_t all = std::max<size_t>(state.subjects.size() * kStepCount, 1);
    progress.show(std::format("{} hot functions, trial {}: {}% done", state.subjects.size(),
                              state.trials, 100 - (100 * state.steps_left() / all)));
    return checkpoint->save();
  };
  const std::string modes = workshop.modes_folder();
  const Costs plain_sizes = options.goal != Goal::compile ? code_sizes(plain, state) : Costs();
  if (options.goal != Goal::run) {
    auto done = search(state, options.timed, std::bind_front(&tuning::Lab::try_modes, &lab), save);
    if (!done) return done;
  }
  const auto extras =
      options.goal != Goal::compile ? search_extras(workshop, state) : FoundExtras{};
  const auto last =
      extras
          .and_then([&](const FoundExtras& found) { return write_results(workshop, state, found); })
          .and_then([&] {
            progress.show("building with the modes found");
            return lab.try_settings(
                {"MLWRAP_POLICY=balanced", model_setting, "MLWRAP_MODES=" + modes});
          });
  if (!last) return failure(last.error());
  if (!last->right) {
    return failure("the project goes wrong with " + modes +
                   "; `mlwrap tune --bisect` with "
                   "MLWRAP_MODES set to it finds the cause");
  }
  progress.clear();
  if (options.goal != Goal::run) print_findings(plain, state);
  if (options.goal != Goal::compile)
    print_extras(workshop, *extras, plain_sizes, code_sizes(*last, state));
  std::print(
      "\nAfter {} trials the project takes {:+.2f}% {}, and compiles in {:.1f} s.\n"
      "Use the modes with:  mlwrap config --project modes={}\n"
      "Learn from the rows: mlwrap train {}{}/training.rows\n",
      state.trials + extras->search.trials, 100 * ((last->total() / plain.total()) - 1),
      options.timed ? "run time" : "instructions", compile_seconds(*last), modes,
      options.goal == Goal::run ? "--goal run " : "", options.folder);
  return {};
}

Result<> claim_folder(const std::string& folder) {
  const auto names = names_in_folder(folder);
  if (!names) return failure(names.error());
  if (!names->empty() && !file_exists(folder + kMarkFile)) {
    return failure(folder + ": holds other files; name a new folder with --output");
  }
  // The log names the objects to delete, which in a copy of the tree are still the original's.
  if (read_file(folder + kMarkFile).value_or("") != working_folder()) {
    const auto stopped = StateFolder::open(folder + "/state").and_then(stop_daemon);
    if (!stopped) return stopped;
    remove_tree(folder + "/state");
  }
  return replace_file(folder + kMarkFile, working_folder());
}

// The lab's own state, whose model never changes. Its lock keeps a second search out.
Result<std::pair<StateFolder, Descriptor>> open_lab_state(const std::string& folder) {
  if (auto made = make_folders(folder); !made) return failure(made.error());
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    return failure(folder + ": another `mlwrap tune` is using it");
  auto state = claim_folder(folder).and_then([&] { return StateFolder::open(folder + "/state"); });
  if (!state) return failure(state.error());
  const auto freeze = [](ModelStore& store) -> Result<> {
    store.frozen = true;
    return {};
  };
  return ModelStore::update(state->path(), freeze).transform([&] {
    return std::pair(std::move(*state), std::move(lock));
  });
}

}  // namespace

std::string Workshop::subject() const {
  std::string text =
      wire::encode(options.build, options.run, options.timed, options.most_functions);
  for (const CompileRecord& unit : plain_runs.front().units) {
    for (const FunctionFacts& function : unit.facts.functions) {
      text += wire::encode(function.symbol, function.features);
    }
  }
  return digest_of(text);
}

Result<> Workshop::install_modes(const PinnedGroups& groups) const {
  const std::string own = own_modes_folder(plain_runs.front());
  const std::string draft = options.folder + "/draft";
  const std::string modes = modes_folder();
  remove_tree(draft);
  if (auto written = own.empty() ? groups.write(draft) : groups.write_over(own, draft); !written)
    return written;
  for (int number = 1; file_exists(modes); ++number) {
    const std::string aside = std::format("{}.{}", modes, number);
    if (!file_exists(aside) && rename(modes.c_str(), aside.c_str()) != 0)
      return system_failure(modes);
  }
  if (rename(draft.c_str(), modes.c_str()) != 0) return system_failure(modes);
  return {};
}

Result<> tune(TuneOptions options) {
  options.folder = absolute_path(options.folder);
  const auto model =
      Context::open().and_then([](const Context& context) { return context.model(""); });
  if (!model) return failure(model.error());
  auto state = open_lab_state(options.folder);
  if (!state) return failure(state.error());
  const std::string model_file = state->first.path() + "/own.model";
  if (auto copied = replace_file(model_file, model->to_json()); !copied) return copied;

  using tuning::Measure;
  Measure measure = options.timed ? Measure::time : Measure::instructions;
  if (options.bisect && !options.slower_percent) measure = Measure::nothing;
  const bool seeks_extras = !options.bisect && options.goal != Goal::compile;
  if (seeks_extras && options.pairs > 0) {
    if (auto able = check_tools(Measure::time, options.folder + "/counts"); !able)
      return failure(able.error() + "\nExtras must be timed; `--goal compile` does without them");
  }
  const std::string trees = seeks_extras ? options.folder + "/training.trees" : "";
  if (seeks_extras) remove_tree(trees);
  tuning::Lab lab({options.build, options.run, measure, !options.status_only, trees},
                  options.folder, std::move(state->first));
  const tuning::Progress progress;
  progress.show("building and running with every pass");
  return lab.establish().and_then([&](std::vector<Trial> plain_runs) {
    const Workshop workshop{options, lab, progress, std::move(plain_runs),
                            "MLWRAP_MODEL=" + model_file};
    return (options.bisect ? bisect_project : search_project)(workshop).transform(
        [&] { lab.keep_objects(); });
  });
}

}  // namespace mlwrap::commands
