// The passages that some others need, and the text in which GCC reads only those.
#pragma once

#include <map>

#include "slicer/bindings.h"
#include "slicer/overlay.h"

namespace mlwrap::slicer {

class Selection {
 public:
  // With `whole_types`, even a pointer brings in the definition of what it points to.
  Selection(const Unit& unit, const Names& names, const Bindings& bindings, bool whole_types);

  // Adds the passage, and all that it needs.
  void add(size_t passage);
  [[nodiscard]] bool has(size_t passage) const { return kept_[passage]; }

  // One page for each visit of a real file. Lines and columns stay what they were. A visit that is
  // `whole` keeps its comments and directives; any other only the macros that are needed. Unless
  // `all_files` are wanted, GCC is not sent to those of which nothing is left.
  [[nodiscard]] std::vector<Page> pages(const std::vector<bool>& whole, bool all_files) const;

 private:
  void pull(Name name);
  [[nodiscard]] std::vector<bool> needed_macros(const std::vector<bool>& whole) const;
  [[nodiscard]] std::map<size_t, std::string> stand_ins() const;

  const Unit& unit_;
  const Names& names_;
  const Bindings& bindings_;
  bool whole_types_;
  std::vector<bool> kept_;
  std::vector<bool> pulled_;
  // Tags that need only be declared.
  std::vector<bool> pointed_to_;
  std::vector<uint32_t> pending_;
};

}  // namespace mlwrap::slicer
