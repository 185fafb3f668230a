#include "base/state_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/settings.h"
#include "base/text.h"

namespace mlwrap {
namespace {

Result<> create(const std::string& path) {
  std::string above = parent_of(path);
  while (above != "/" && above != "." && !file_exists(above)) above = parent_of(above);
  const auto host = stamp_of(above);
  if (geteuid() == 0 && host && host->owner != 0) {
    return failure(path + ": lies in another user's folder");
  }
  if (auto parents = make_folders(parent_of(path)); !parents) return parents;
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) return system_failure(path);
  return {};
}

}  // namespace

Result<StateFolder> StateFolder::open(const std::string& path) {
  if (path.empty()) return failure("no folder for state: set HOME or MLWRAP_DIR");
  const auto attempt = [&] {
    return Descriptor(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  };
  Descriptor folder = attempt();
  if (!folder && errno == ENOENT) {
    if (const auto created = create(path); !created) return failure(created.error());
    folder = attempt();
  }
  struct stat status{};
  if (!folder || fstat(folder.get(), &status) != 0) return system_failure(path);
  if (status.st_uid != geteuid()) return failure(path + ": belongs to another user");
  return StateFolder(path, std::move(folder));
}

Result<StateFolder> StateFolder::open(const Settings& settings) {
  const std::string invoker = environment_value("SUDO_UID");
  if (geteuid() == 0 && !invoker.empty() && invoker != "0" &&
      settings[Setting::dir].origin == "default") {
    return failure("under sudo, mlwrap keeps state only where MLWRAP_DIR says");
  }
  return open(settings.text(Setting::dir));
}

std::string StateFolder::short_path(const char* name) const {
  return "/proc/self/fd/" + std::to_string(descriptor()) + "/" + name;
}

}  // namespace mlwrap
