// The directives with which a C++ source starts, which can be precompiled (docs/cxx.md).
#pragma once

#include "base/result.h"
#include "integrations/gcc/command_line.h"

namespace mlwrap::gcc {

// It names every file of ours that such a compile sees, so messages and objects can be searched for
// it.
inline constexpr std::string_view kPrefixName = "mlwrap-prefix";

// A place after an #include and before any token. Each condition around it is in its first branch.
struct Cut {
  // The directives since the last cut.
  std::string directives;
  // Where they are in the source, as offsets and sizes.
  std::vector<std::pair<size_t, size_t>> places;
  // The first header that they name; empty if a macro does.
  std::string header;
  // They may look for a header beside the source.
  bool looks_beside = false;
  // The offsets of the conditions around it, outermost first.
  std::vector<size_t> conditions;
};

// It stops at anything that it is not sure of.
std::vector<Cut> leading_includes(std::string_view source);

// Those directives as a header. It closes the conditions, and defines a macro in each that holds.
std::string as_header(std::span<const Cut> cuts);

// The source without them, in which those macros decide the conditions. All else keeps its line and
// column.
std::string without(std::string_view source, std::span<const Cut> cuts);

// The options, less the source and those for the outputs.
struct PrefixOptions {
  Arguments common;
  // These are precompiled in front of the source's own includes.
  Arguments forced_includes;
  // The same, less those that differ between units and mean nothing to the parser.
  Arguments family;
};

// The error says why its includes cannot be precompiled.
Result<PrefixOptions> prefix_options(const Compile& compile);

// Whether a header with this text has a pragma that a precompiled header forgets or misreads, and
// that the plugin cannot see.
bool has_unkept_pragma(std::string_view text);

// Whether messages like these would differ with precompiled includes: they tell where a header was
// included, where one should be, or of a pragma that finds nothing to pop.
bool tells_of_includes(std::string_view messages);

}  // namespace mlwrap::gcc
