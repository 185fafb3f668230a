// What the search and the bisection of `mlwrap tune` share.
#pragma once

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

  [[nodiscard]] std::string modes_folder() const { return options.folder + "/modes"; }
  // Writes these pins there, in front of a copy of the user's own. People edit modes, so an earlier
  // folder is only renamed.
  [[nodiscard]] Result<> install_modes(const PinnedGroups& groups) const;
};

Result<> bisect_project(const Workshop& workshop);

}  // namespace mlwrap::commands
