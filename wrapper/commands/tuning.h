// What the searches and the bisection of `mlwrap tune` share.
#pragma once

#include "base/wire.h"
#include "predictor/extras/search.h"
#include "predictor/pins.h"
#include "wrapper/commands/commands.h"
#include "wrapper/tuning/lab.h"
#include "wrapper/tuning/progress.h"

namespace mlwrap::commands {

struct Workshop {
  const TuneOptions& options;
  tuning::Lab& lab;
  const tuning::Progress& progress;
  // With every pass.
  std::vector<Trial> plain_runs;
  // Makes the lab's builds use the model that the user's own do.
  std::string model_setting;

  // Of the commands and of the code, which a search is good for.
  [[nodiscard]] std::string subject() const;
  [[nodiscard]] std::string modes_folder() const { return options.folder + "/modes"; }
  // Writes these pins there, in front of a copy of the user's own. People edit modes, so an earlier
  // folder is only renamed.
  [[nodiscard]] Result<> install_modes(const PinnedGroups& groups) const;
};

// A search's state, as it is kept in a file of the output folder.
template <class State>
struct Checkpoint {
  std::string subject;
  State state;
  std::string path;

  // Takes up the earlier one, if there is any, or else `fresh`.
  static Result<Checkpoint> resume(const Workshop& workshop, const char* file, State fresh) {
    const std::string path = workshop.options.folder + file;
    if (workshop.options.restart || !file_exists(path))
      return Checkpoint{workshop.subject(), std::move(fresh), path};
    auto earlier = wire::decode<Checkpoint>(read_file(path).value_or(""));
    if (!earlier) return failure(path + ": damaged; pass --restart");
    if (earlier->subject != workshop.subject()) {
      return failure(workshop.options.folder +
                     ": its search was of other code, or had other options; "
                     "pass --restart, or name another folder");
    }
    earlier->path = path;
    return std::move(*earlier);
  }

  [[nodiscard]] Result<> save() const { return replace_file(path, wire::encode(*this)); }
  static auto fields(auto& self) { return std::tie(self.subject, self.state); }
};

struct FoundExtras {
  ExtrasSearch search;
  // One for each of its functions.
  std::vector<Winner> winners;
};

Result<FoundExtras> search_extras(const Workshop& workshop, const SearchState& hot);
// The bytes of code in the objects that are on disk now, for the units with hot functions.
Costs code_sizes(const Trial& trial, const SearchState& hot);
void print_extras(const Workshop& workshop, const FoundExtras& found, Costs plain_sizes,
                  Costs sizes);

Result<> bisect_project(const Workshop& workshop);

}  // namespace mlwrap::commands
