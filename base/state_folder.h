// The folder that the `dir` setting names, and the files in it (docs/formats/README.md).
#pragma once

#include <string>

#include "base/descriptor.h"
#include "base/result.h"

namespace mlwrap {

class Settings;

class StateFolder {
 public:
  static constexpr const char* kCounters = "counters-1";
  static constexpr const char* kSocket = "daemon.socket";
  static constexpr const char* kLock = "daemon.lock";
  // Exists while clients believe that the daemon is frozen.
  static constexpr const char* kFrozenMark = "daemon.frozen";
  // With a remote's id behind it, exists from when that was too slow until it answers in time.
  static constexpr const char* kSlowRemoteMark = "slow-remote.";
  // Every one-shot call in progress shares a lock on it.
  static constexpr const char* kCallers = "callers.lock";
  // Held by the process that precompiles includes after a build.
  static constexpr const char* kPrecompiler = "precompiler.lock";
  static constexpr const char* kTimeline = "timeline-1";
  static constexpr const char* kLog = "log-1";
  static constexpr const char* kHitLog = "hits-1";
  static constexpr const char* kIndex = "index-1";
  static constexpr const char* kEntries = "cache-1";
  static constexpr const char* kModels = "models-1";
  static constexpr const char* kScratch = "scratch";
  static constexpr const char* kVetted = "vetted-1";
  static constexpr const char* kHeaders = "headers-1";

  // Creates the folder, for its owner alone. Refuses one that belongs to another user, so that
  // `sudo make install` leaves nothing of root's behind.
  static Result<StateFolder> open(const std::string& path);
  // Under sudo, also refuses root's default folder: no root daemon outlives an install.
  static Result<StateFolder> open(const Settings& settings);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  // A path for the file that stays short however deep the folder is: socket paths end at 108
  // bytes. Valid in this process only.
  [[nodiscard]] std::string short_path(const char* name) const;

 private:
  StateFolder(std::string path, Descriptor descriptor)
      : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

  std::string path_;
  Descriptor descriptor_;
};

}  // namespace mlwrap
