#include "predictor/generated/forest.h"

#include "predictor/generated/tree_file.h"

namespace mlwrap {

Result<> Forest::read(const std::string& path) {
  return read_trees(path,
                    [&](const CodeTree& tree) { trees_.push_back(Specimen::of(tree).value()); });
}

std::vector<const Specimen*> Forest::those(bool loops) const {
  std::vector<const Specimen*> chosen;
  for (const Specimen& tree : trees_) {
    if ((tree.loop != 0) == loops) chosen.push_back(&tree);
  }
  return chosen;
}

}  // namespace mlwrap
