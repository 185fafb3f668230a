// The tracer is preloaded into every process of a compile, and notes what each takes from outside:
// files, absent files, variables and the clock. So the cache needs to know no way to name an input.
#pragma once

#include "cache/trace_format.h"

namespace mlwrap::cache::tracer {

// All of these leave `errno` alone, and do nothing outside a traced compile.
void note(Act act, const char* name, const Stamp& stamp = {});

void note_path(Act act, int folder, const char* path, const Stamp& stamp = {});

// `descriptor` is what `open` gave, for the same `folder`, `path` and `flags`.
void note_open(int folder, const char* path, int flags, int descriptor);

// The process has asked whether the path exists, or does `act` to it without opening it.
void note_probe(int folder, const char* path, Act act = Act::found);

}  // namespace mlwrap::cache::tracer
