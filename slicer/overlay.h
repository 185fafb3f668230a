// Makes the compiler read other text under the names of its files. Its command, its search for
// headers and its dependency file stay its own.
#pragma once

#include <span>
#include <string>

#include "base/descriptor.h"
#include "base/process.h"
#include "slicer/overlay/format.h"

namespace mlwrap::slicer {

// What one reading of a file gets.
struct Page {
  Stamp file;
  std::string text;
};

class Overlay {
 public:
  // The pages of one file are in the order in which it will be read.
  explicit Overlay(const std::vector<Page>& pages);

  void attach(Command& command) const;
  // Afterwards: whether the compiler read each page once, and no other file.
  [[nodiscard]] bool was_read_as_planned() const;

 private:
  Descriptor memory_;
  size_t files_ = 0;
};

}  // namespace mlwrap::slicer
