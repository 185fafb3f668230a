// Under the setting `one_shot`, the last call to end sees to it that nothing is left running.
#pragma once

#include "base/descriptor.h"
#include "base/settings.h"

namespace mlwrap {

// Make it once the state folder exists, and let it outlive every connection to the daemon.
class OneShot {
 public:
  explicit OneShot(const Settings& settings);
  OneShot(OneShot&&) = default;
  ~OneShot() { end(); }

  // After a signal, other calls may take a moment to die, and no plugin is waited for.
  void end(bool after_a_signal = false);

 private:
  std::string folder_;
  std::string plugins_;
  Descriptor callers_;
};

}  // namespace mlwrap
