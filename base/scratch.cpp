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

Scratch::~Scratch() { remove_tree(path_); }

}  // namespace mlwrap
