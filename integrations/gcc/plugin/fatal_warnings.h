// Which warnings are errors anywhere in the unit. Ask only once every pragma has been read.
#pragma once

#include <string_view>

namespace mlwrap::plugin {

// `warning` is spelt as on the command line, as in "-Wstack-usage=".
bool is_fatal(std::string_view warning);

// Of those that a pass after inlining can give, or that depend on what such a pass leaves.
bool an_optimiser_warning_is_fatal();

}  // namespace mlwrap::plugin
