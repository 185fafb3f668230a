// Builds the plugin for a GCC that the installed one does not fit (docs/compilers.md).
#pragma once

#include "base/process.h"

namespace mlwrap::gcc {

// What a GCC says of itself.
struct Description {
  // As in "12.2.0 (Debian 12.2.0-14)".
  std::string version;
  int major = 0;
  std::string target;
  std::string configuration;
  // Empty if they are not installed.
  std::string plugin_headers;

  // `compiler` has no arguments but those that choose the compiler proper. Nothing if it is no GCC.
  static std::optional<Description> of(const Command& compiler);
};

class PluginBuilder {
 public:
  // Only for a known version that has its headers. `folder` holds the plugins of all compilers. Its
  // time changes when a build ends.
  PluginBuilder(Command compiler, Description description, std::string folder);

  [[nodiscard]] std::string plugin() const;
  // What the C++ compilers printed, if the last build failed.
  [[nodiscard]] std::string log() const { return folder_ + "/" + id_ + ".log"; }
  [[nodiscard]] bool failed_lately() const;

  // In a process that outlives the caller. Without `wait` it does nothing while another build runs.
  // It never does if a build has failed lately.
  void start(bool wait) const;

  // Ends the build that runs for this folder, if one does.
  static Result<> stop(const std::string& folder);

  // Held by the process that builds.
  static std::string lock_in(const std::string& folder) { return folder + "/build.lock"; }

 private:
  Result<> build(const std::string& draft) const;
  [[nodiscard]] Arguments host_compilers() const;

  Command compiler_;
  Description description_;
  std::string folder_;
  std::string id_;
};

}  // namespace mlwrap::gcc
