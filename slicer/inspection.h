// What people are shown of a unit, and its comparison with GCC's preprocessor.
#pragma once

#include <string>

#include "base/result.h"
#include "slicer/names.h"
#include "slicer/unit.h"

namespace mlwrap::slicer {

// As in "a.h:12: struct point".
std::string describe(const Passage& passage, const Unit& unit, const Names& names);

// Takes the output of `gcc -E -P`. The error names the first passage that differs.
Result<> compare_tokens(const std::string& preprocessed, const Unit& unit, const Names& names);

}  // namespace mlwrap::slicer
