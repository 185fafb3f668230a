#include "predictor/perf_data.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

namespace mlwrap {
namespace {

struct ElfFunction {
  std::string symbol;
  // The source of a local symbol, where the linker kept it.
  std::string file;
  uint64_t address = 0;
  uint64_t bytes = 0;
};

// Statics can share a name. A binary is moved by whole pages when it is loaded, so the place of a
// function within its page tells them apart; in the rare clash, both get the samples.
using SymbolKey = std::pair<std::string, uint64_t>;
using Samples = std::map<SymbolKey, uint64_t>;
constexpr uint64_t kPageBytes = 4096;

Result<std::string> output_of(Arguments arguments) {
  Command command = Command::of(std::move(arguments));
  command.environment = {"LC_ALL=C"};
  auto finished = run(command);
  if (!finished) return failure(finished.error());
  if (finished->status() != 0)
    return failure(command.program + " failed: " + std::string(trimmed(finished->err)));
  return std::move(finished->out);
}

Result<std::string> script_of(const std::string& path) {
  return output_of({"perf", "script", "--force", "--input", absolute_path(path),
                    "--hide-call-graph", "--no-demangle", "--show-mmap-events", "--fields",
                    "ip,sym,symoff,dso"});
}

uint64_t number_in(std::string_view text, int base) {
  return std::strtoull(std::string(text).c_str(), nullptr, base);
}

// Rows look like "12: 0000000000001139  11 FUNC  LOCAL  DEFAULT  15 work".
std::vector<ElfFunction> functions_in(const std::string& binary) {
  const std::string listing = output_of({"readelf", "--syms", "--wide", binary}).value_or("");
  const size_t table = listing.find("'.symtab'");
  if (table == std::string::npos) return {};
  std::vector<ElfFunction> functions;
  std::string file;
  for (const std::string_view line : split(std::string_view(listing).substr(table), '\n')) {
    const auto words = words_of(line);
    if (words.size() < 7) continue;
    if (words[3] == "FILE") {
      file = words.size() > 7 ? line.substr(words[7].data() - line.data()) : "";
    } else if (words[3] == "FUNC" && words[6] != "UND" && words.size() > 7) {
      const std::string_view symbol = words.back().substr(0, words.back().find('@'));
      functions.push_back({std::string(symbol), words[4] == "LOCAL" ? file : "",
                           number_in(words[1], 16), number_in(words[2], 0)});
    }
  }
  return functions;
}

// A sample looks like "40115b work+0x1b (/bin/server)", and a mapping like
// "PERF_RECORD_MMAP2 11/11: [0x401000(0x1000) @ 0x1000 fe:00 112 0]: r-xp /bin/server".
std::map<std::string, Samples> samples_by_binary(std::string_view script) {
  std::map<std::string, Samples> binaries;
  for (std::string_view line : split(script, '\n')) {
    line = trimmed(line);
    if (line.starts_with("PERF_RECORD_MMAP")) {
      const size_t path = line.find(" /");
      if (path != std::string_view::npos) binaries[std::string(line.substr(path + 1))];
      continue;
    }
    const size_t symbol = line.find(' ') + 1;
    const size_t offset = line.find("+0x");
    const size_t path = line.find(" (/");
    if (path == std::string_view::npos || offset > path || symbol > offset) continue;
    const uint64_t start = number_in(line.substr(0, symbol), 16) -
                           number_in(line.substr(offset + 1, path - offset), 16);
    const std::string_view name = line.substr(symbol, offset - symbol);
    Samples& samples = binaries[std::string(line.substr(path + 2, line.size() - path - 3))];
    ++samples[{std::string(name.substr(0, name.find('@'))), start % kPageBytes}];
  }
  return binaries;
}

std::vector<SampledFunction> credit(const std::vector<ElfFunction>& functions,
                                    const Samples& samples) {
  // perf names a sample after one symbol only, but aliases and merged functions share an address.
  std::map<uint64_t, uint64_t> by_address;
  for (const ElfFunction& function : functions) {
    const auto found = samples.find({function.symbol, function.address % kPageBytes});
    if (found != samples.end()) by_address[function.address] = found->second;
  }
  // A clone is local, but belongs to its original, which may be global.
  std::set<std::string_view> globals;
  std::set<std::pair<std::string_view, std::string_view>> statics;
  for (const ElfFunction& function : functions) {
    if (function.file.empty()) globals.insert(function.symbol);
    statics.emplace(function.file, function.symbol);
  }
  std::map<std::string, SampledFunction> by_name;
  for (const ElfFunction& function : functions) {
    const std::string_view original = without_clone_suffix(function.symbol);
    const bool global = function.file.empty() || (globals.contains(original) &&
                                                  !statics.contains({function.file, original}));
    const std::string name = (global ? "" : function.file + ":") + std::string(original);
    SampledFunction& entry = by_name[name];
    entry.name = name;
    entry.samples += by_address[function.address];
    entry.bytes += function.bytes;
  }
  std::vector<SampledFunction> result;
  result.reserve(by_name.size());
  for (auto& [name, entry] : by_name) result.push_back(std::move(entry));
  std::ranges::stable_sort(result, std::greater{}, &SampledFunction::samples);
  return result;
}

}  // namespace

bool is_perf_data(const std::string& path) {
  std::string magic(7, '\0');
  std::ifstream(path).read(magic.data(), std::ssize(magic));
  return magic == "PERFILE";
}

std::vector<std::string> perf_recorder(const std::string& path) {
  return {"perf",        "record", "--no-buildid", "--no-bpf-event", "--event",
          "cpu-clock:u", "--freq", "9973",         "--output",       path};
}

Result<std::map<std::string, uint64_t>> read_perf_samples(const std::string& path) {
  return script_of(path).transform([](const std::string& script) {
    std::map<std::string, uint64_t> by_symbol;
    for (const auto& [binary, samples] : samples_by_binary(script)) {
      for (const auto& [symbol, count] : samples) by_symbol[symbol.first] += count;
    }
    return by_symbol;
  });
}

Result<std::vector<SampledBinary>> read_perf_data(const std::string& path) {
  const auto script = script_of(path);
  if (!script) return failure(script.error());
  std::vector<SampledBinary> binaries;
  bool any_sample = false;
  for (const auto& [binary, samples] : samples_by_binary(*script)) {
    std::vector<SampledFunction> functions = credit(functions_in(binary), samples);
    if (functions.empty()) continue;
    any_sample |= functions.front().samples > 0;
    binaries.push_back({std::string(name_of(binary)), std::move(functions)});
  }
  if (!any_sample) {
    return failure(
        "no samples fell in a program with symbols: run a longer workload, on binaries "
        "that are not stripped");
  }
  return binaries;
}

}  // namespace mlwrap
