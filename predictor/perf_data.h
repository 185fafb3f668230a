// Turns what `perf record` wrote into a profile's contents, with perf and readelf.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/profile.h"

namespace mlwrap {

bool is_perf_data(const std::string& path);

// Covers each program and library that ran and still has its symbol table.
Result<std::vector<SampledBinary>> read_perf_data(const std::string& path);

}  // namespace mlwrap
