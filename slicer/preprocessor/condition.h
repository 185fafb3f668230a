// The arithmetic of #if.
#pragma once

#include <span>

#include "slicer/preprocessor/lexer.h"

namespace mlwrap::slicer {

// Macros must have been expanded, and `defined` replaced by a number. Throws Unsupported.
bool holds(std::span<const Token> condition, const Names& names);

}  // namespace mlwrap::slicer
