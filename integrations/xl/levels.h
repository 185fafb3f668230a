// Turns modes into what XL understands: a level for each function, and options for the unit.
#pragma once

#include "integrations/gcc/command_line.h"
#include "integrations/xl/survey.h"
#include "predictor/pins.h"

namespace mlwrap::xl {

// What the command line asks of the optimiser.
struct Optimisation {
  unsigned level = 0;
  bool hot = false;
  bool ipa = false;

  // Nothing if no function may be given less.
  static std::optional<Optimisation> asked_by(const gcc::Compile& compile);
};

struct Levels {
  // A header with a pragma for each function that is lowered; empty if there is none.
  std::string pragmas;
  // To go after the user's own.
  Arguments options;
  // For a compiler that reads .hmod files; nothing if every function keeps every pass.
  std::optional<PinnedGroups> modes;
  UnitOutcome outcome;

  static Levels choose(const Survey& survey, const UnitPlan& plan, const Optimisation& asked,
                       bool reads_modes);
};

}  // namespace mlwrap::xl
