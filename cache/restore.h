// Writes a stored result where this call wants it.
#pragma once

#include "cache/entry.h"

namespace mlwrap::cache {

// Each file appears whole, new and with the caller's umask, except where the compiler would keep
// the old one: an empty file is filled in place, and a rewritten one keeps its mode. False if one
// cannot be written, or if the compiler would have written through a link: then it must run.
bool restore(const Outputs& outputs, const Roots& roots, const Destinations& destinations);

// The same for one side file.
bool write_as_compiler(const std::string& path, std::string_view bytes);

}  // namespace mlwrap::cache
