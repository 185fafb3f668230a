// What the slicer needs to know of a GCC compile, and how to ask GCC for the rest.
#pragma once

#include <optional>

#include "integrations/gcc/command_line.h"
#include "slicer/request.h"

namespace mlwrap::gcc {

struct SliceOptions {
  // Lacks what depends on the compiler, the roots or the policy.
  slicer::Request request;
  // The user's options, less the source, the outputs, and what `request` holds.
  Arguments probing;
  // The same, less the search path. Units with equal ones vet for each other.
  Arguments family;
  // All that bears on the front end, with the source.
  Arguments checking;
  Arguments user_folders;
  bool lists_system_headers = false;
  bool phony_targets = false;
};

// The error says why the compile cannot be sliced.
Result<SliceOptions> slice_options(const Compile& compile);

// The words of a cache key, less those whose whole effect is in the slice.
Arguments words_for_slice_key(const Arguments& words);

// Preprocess this, with `kFactsOptions` and in the C locale, for `read_facts`.
std::string facts_source();
inline constexpr std::array kFactsOptions{"-E", "-dD", "-v"};
std::optional<slicer::CompilerFacts> read_facts(const Finished& probe, const SliceOptions& options);

// Whether GCC may have chosen these messages with an eye on all other declarations, as for a
// hint on spelling.
bool may_depend_on_whole_unit(std::string_view messages);

}  // namespace mlwrap::gcc
