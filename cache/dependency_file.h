#pragma once

#include <string>

#include "cache/roots.h"

namespace mlwrap::cache {

// A dependency file as GCC writes it for one target. The names keep their escapes.
struct Rule {
  std::string target{};
  std::vector<std::string> names{};
  bool phony_targets = false;

  static Rule parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

// What GCC writes for these files, of which the first is the source. Nothing if a name has a
// character whose escape differs between versions.
std::optional<std::string> dependencies_on(const std::vector<std::string>& paths,
                                           const std::string& target, bool phony_targets);

// What the compiler would have written had it not read the file, whose path needs no quoting. It
// may have written one rule, or one for each file.
std::string without_dependency(const std::string& text, const std::string& path);

// What GCC would have written for another target and other roots, line breaks included. It is
// right for a file that it gives back unchanged when nothing moves.
std::string move_dependencies(std::string_view text, const Roots& from, const Roots& to,
                              const std::string& target);

}  // namespace mlwrap::cache
