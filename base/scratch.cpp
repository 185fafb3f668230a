#include "base/scratch.h"

#include "base/files.h"
#include "base/text.h"

namespace mlwrap {

std::string temporary_folder() {
  const std::string chosen = environment_value("TMPDIR");
  return chosen.empty() ? "/tmp" : absolute_path(chosen);
}

Scratch::Scratch(const std::string& parent)
    : path_(parent + "/mlwrap.XXXXXX"), tidy_([this] { remove_tree(path_); }) {
  if (!make_folders(parent) || mkdtemp(path_.data()) == nullptr) path_ = "/dev/null/none";
}

Scratch::Scratch(const StateFolder& state) : Scratch(state.path() + "/" + StateFolder::kScratch) {
  constexpr int64_t kLongestUseNs = 3600 * kSecondNs;
  const std::string parent = parent_of(path_);
  for (const std::string& name : names_in_folder(parent).value_or(Arguments())) {
    const std::string other = absolute_path(name, parent);
    if (stamp_of(other).value_or(Stamp{}).modified_ns < file_clock_ns() - kLongestUseNs)
      remove_tree(other);
  }
}

Scratch::~Scratch() { remove_tree(path_); }

}  // namespace mlwrap
