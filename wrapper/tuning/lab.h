// Builds and runs the user's project under chosen modes, and compares it with the plain build.
#pragma once

#include "wrapper/tuning/meter.h"
#include "wrapper/tuning/project.h"

namespace mlwrap::tuning {

struct Recipe {
  std::string build;
  std::string run;
  Measure measure = Measure::instructions;
  // Otherwise only the exit status tells whether a run is right.
  bool compares_output = true;
  // If set, the build with every pass leaves its trees in this folder.
  std::string trees;
};

class Lab {
 public:
  // `folder` holds `state`, and scratch files.
  Lab(Recipe recipe, std::string folder, StateFolder state);

  // Builds with every pass, and runs several times. Call it first, since it sets what is right.
  Result<std::vector<Trial>> establish();

  Result<Trial> try_modes(const Assignment& assignment);
  // By the clock, whatever the recipe's measure. A short workload is repeated.
  Result<Trial> time_modes(const Assignment& assignment);
  // Compiles every unit under the user's own settings, with these on top.
  Result<Trial> try_settings(const Arguments& settings);
  // Call it if the last build is one that the user can go on with.
  void keep_objects() { project_.keep_objects(); }

 private:
  Result<Finished> build(const Assignment& assignment, const std::string& trees = "");
  Result<Trial> run_after(const Result<Finished>& built, Measure measure, size_t repeats = 1);

  Recipe recipe_;
  std::string folder_;
  Project project_;
  std::string right_output_;
  std::optional<std::chrono::seconds> limit_;
  // Of the workload in a timed run; 0 until it is known.
  size_t repeats_ = 0;
};

}  // namespace mlwrap::tuning
