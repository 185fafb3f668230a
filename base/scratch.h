#pragma once

#include <string>

#include "base/process.h"
#include "base/state_folder.h"

namespace mlwrap {

// $TMPDIR, or /tmp.
std::string temporary_folder();

// A new folder, which goes with all in it when this does, or when a signal ends a `run`.
class Scratch {
 public:
  // If it cannot be made, nothing can be written under its path.
  explicit Scratch(const std::string& parent = temporary_folder());
  // Also removes what killed processes have left there.
  explicit Scratch(const StateFolder& state);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  Descriptor in_use_;
  BeforeDying tidy_;
};

}  // namespace mlwrap
