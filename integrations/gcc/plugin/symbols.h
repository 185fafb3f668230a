// Which symbols a function could add to those that the link must find.
#pragma once

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

// A function whose body the compiler cannot see and whose meaning it does not know.
bool is_unknown_function(tree function);

// Whether a function that was compiled earlier refers to it.
bool is_named_already(tree declaration);

// Whether naming the declaration could leave an undefined symbol that the object lacks so far.
bool may_be_missing(tree declaration);

// Whether such a symbol is named only by code that could die with one arm of a branch.
// `branches` holds the indices of the blocks that end in the branches that might be decided.
bool missing_symbol_depends_on(const_bitmap branches);

// Whether a symbol that may be missing is named only in blocks to which no path leads.
bool missing_symbol_lies_on_dead_paths();

}  // namespace mlwrap::plugin
