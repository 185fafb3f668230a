#pragma once

#include <optional>

#include "base/process.h"

namespace mlwrap::gcc {

// Replaces each @FILE by the words in it, as GCC does. Gives nothing for what GCC must judge
// itself: a file that is missing or not regular, or more than GCC's 2,000 expansions.
// `file_option` is as in `Syntax`.
std::optional<Arguments> expand_response_files(const Arguments& arguments,
                                               std::string_view file_option);

}  // namespace mlwrap::gcc
