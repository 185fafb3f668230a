#include "base/scratch.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

Descriptor lock_folder(const std::string& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0) folder.close();
  return folder;
}

}  // namespace

std::string temporary_folder() {
  const std::string chosen = environment_value("TMPDIR");
  return chosen.empty() ? "/tmp" : absolute_path(chosen);
}

Scratch::Scratch(const std::string& parent)
    : path_(parent + "/mlwrap.XXXXXX"), tidy_([this] { remove_tree(path_); }) {
  if (!make_folders(parent) || mkdtemp(path_.data()) == nullptr) path_ = "/dev/null/none";
  in_use_ = lock_folder(path_);
}

Scratch::Scratch(const StateFolder& state) : Scratch(state.path() + "/" + StateFolder::kScratch) {
  // A new one is not locked at once.
  constexpr int64_t kGraceNs = 60 * kSecondNs;
  const std::string parent = parent_of(path_);
  for (const std::string& name : names_in_folder(parent).value_or(Arguments())) {
    const std::string other = absolute_path(name, parent);
    if (stamp_of(other).value_or(Stamp{}).modified_ns < file_clock_ns() - kGraceNs &&
        lock_folder(other))
      remove_tree(other);
  }
}

Scratch::~Scratch() { remove_tree(path_); }

}  // namespace mlwrap
