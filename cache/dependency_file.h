#pragma once

#include <string>

#include "cache/roots.h"

namespace mlwrap::cache {

// What GCC would have written for another target and other roots, line breaks included. It is
// right for a file that it gives back unchanged when nothing moves.
std::string move_dependencies(std::string_view text, const Roots& from, const Roots& to,
                              const std::string& target);

}  // namespace mlwrap::cache
