// Describes the function that is being compiled as trees (docs/formats/trees.md). Nothing in them
// depends on -g, and they hold no name or string of the program's.
#pragma once

#include "predictor/generated/code_tree.h"

class loop;

namespace mlwrap::plugin {

// One tree: its GIMPLE, in SSA form.
std::vector<CodeTree> function_trees();

// The RTL of an innermost loop. Only the unroller's own analysis can count the iterations, so call
// it when that is about to run.
CodeTree loop_tree(class loop* loop);

}  // namespace mlwrap::plugin
