// What only the compilers of C and C++ have. A link's optimiser loads the plugin too.
#pragma once

#include "integrations/gcc/plugin/gcc.h"

// NOLINTBEGIN(readability-redundant-declaration): these make them weak.
[[gnu::weak]] extern cpp_reader* parse_in;
[[gnu::weak]] extern const char* pch_file;
[[gnu::weak]] extern visibility_flags visibility_options;
// NOLINTEND(readability-redundant-declaration)
