// Builds the user's project again and again, compiling only the units whose modes changed.
#pragma once

#include <map>

#include "base/process.h"
#include "base/state_folder.h"
#include "predictor/compile_record.h"

namespace mlwrap {
class Pins;
}

namespace mlwrap::tuning {

// Its builds have a daemon, a cache and a log of their own, in `state`.
class Project {
 public:
  Project(std::string build_script, StateFolder state)
      : build_script_(std::move(build_script)), state_(std::move(state)) {}
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  // A trial's objects must not pass for the user's own, so it removes them, unless they are kept.
  ~Project();

  void keep_objects() { keeps_objects_ = true; }

  // `settings` holds "MLWRAP_NAME=value" entries. `pins` must decide every function under them; if
  // it is null, all units are compiled again. A build that fails is no failure of this call.
  Result<Finished> build(const Arguments& settings, const Pins* pins);

  // The last compile of each.
  [[nodiscard]] std::vector<CompileRecord> units() const;

 private:
  struct Unit {
    CompileRecord record;
    // Whether the object on disk is the record's.
    bool current = false;
    // Its build system looks at another file than the compiler's output, as libtool does.
    bool needs_newer_source = false;
  };

  Result<Finished> run_build(const Arguments& settings, const std::vector<Unit*>& stale);
  Result<> read_log(uint64_t since_us);

  std::string build_script_;
  StateFolder state_;
  bool keeps_objects_ = false;
  uint64_t log_position_ = 0;
  // By output.
  std::map<std::string, Unit> units_;
};

}  // namespace mlwrap::tuning
