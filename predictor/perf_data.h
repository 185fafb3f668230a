// Turns what `perf record` wrote into a profile's contents, with perf and readelf.
#pragma once

#include <map>

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/profile.h"

namespace mlwrap {

bool is_perf_data(const std::string& path);

// Covers each program and library that ran and still has its symbol table.
Result<std::vector<SampledBinary>> read_perf_data(const std::string& path);

// The samples of each symbol, in whichever binary.
Result<std::map<std::string, uint64_t>> read_perf_samples(const std::string& path);

// The words that, put before a command, record its samples in the file.
std::vector<std::string> perf_recorder(const std::string& path);

}  // namespace mlwrap
