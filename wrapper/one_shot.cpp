#include "wrapper/one_shot.h"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

#include "base/process_lock.h"
#include "daemon/lifecycle.h"
#include "integrations/gcc/plugin_builder.h"

namespace mlwrap {

OneShot::OneShot(const Settings& settings) {
  if (!settings.enabled(Setting::one_shot)) return;
  folder_ = settings.text(Setting::dir);
  plugins_ = plugins_folder(settings);
  const std::string path = folder_ + "/" + StateFolder::kCallers;
  callers_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  flock(callers_.get(), LOCK_SH);
}

// Of calls that end together, the last to try is sure to be alone. One that starts meanwhile waits
// for the daemon to have gone, but not for a plugin.
void OneShot::end(bool after_a_signal) {
  using namespace std::chrono_literals;
  const Descriptor callers = std::move(callers_);
  if (!callers) return;
  const auto alone = [&] {
    return flock(callers.get(), LOCK_UN) == 0 && flock(callers.get(), LOCK_EX | LOCK_NB) == 0;
  };
  for (auto patience = after_a_signal ? 1000ms : 0ms; !alone(); patience -= 10ms) {
    if (patience <= 0ms) return;
    std::this_thread::sleep_for(10ms);
  }
  if (after_a_signal) {
    std::ignore = gcc::PluginBuilder::stop(plugins_);
  } else if (const std::string lock = gcc::PluginBuilder::lock_in(plugins_); lock_holder(lock)) {
    flock(callers.get(), LOCK_UN);
    std::ignore = take_lock(lock, true);
    if (!alone()) return;
  }
  std::ignore = StateFolder::open(folder_).and_then(stop_daemon);
}

}  // namespace mlwrap
