// The loops or functions that a chooser learns from: their trees, and what each setting gained.
#pragma once

#include <map>

#include "predictor/extras/chooser.h"
#include "predictor/generated/forest.h"
#include "predictor/rows.h"

namespace mlwrap {

// Finds the tree of a program's function or loop. Of several with one name, it has the largest.
class TreeIndex {
 public:
  explicit TreeIndex(const Forest& forest);

  // Null if there is none.
  [[nodiscard]] const Specimen* find(const std::string& symbol, uint32_t loop = 0) const;

 private:
  std::map<std::pair<std::string, uint32_t>, const Specimen*> trees_;
};

struct Instances {
  Space space;
  // These have one entry for each instance.
  std::vector<size_t> programs{};
  // The loops of one function share a number.
  std::vector<size_t> functions{};
  std::vector<const Specimen*> trees{};
  std::vector<Gains> gains{};
  std::vector<std::vector<float>> hand_written{};

  // There is an index for each program. They must outlive the result. Where searches got unequally
  // far, it has the orders that three functions in four were tried with.
  static Instances of(Space space, Programs programs, std::span<const TreeIndex> indices);

  [[nodiscard]] size_t size() const { return trees.size(); }
  [[nodiscard]] size_t function_count() const {
    return functions.empty() ? 0 : functions.back() + 1;
  }
  [[nodiscard]] float gain_of(size_t instance, Choice choice) const {
    return choice ? gains[instance][*choice] : 0;
  }
};

}  // namespace mlwrap
