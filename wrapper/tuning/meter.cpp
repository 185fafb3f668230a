#include "wrapper/tuning/meter.h"

#include "base/files.h"
#include "base/text.h"
#include "predictor/names.h"
#include "predictor/perf_data.h"

namespace mlwrap::tuning {
namespace {

// A workload that names this variable puts it before the commands that are to be counted.
constexpr std::string_view kPrefixVariable = "MLWRAP_COUNT";

// The folder is passed in the environment, so that the prefix can be split at its spaces.
constexpr const char* kCounter =
    "valgrind --tool=cachegrind --cache-sim=no --demangle=no --vgdb=no --read-inline-info=no "
    "--trace-children=yes --log-file=/dev/null --cachegrind-out-file=%q{MLWRAP_COUNTS}/%p";

// Wrong code may print for ever.
constexpr size_t kMostOutput = size_t{256} << 20;

// After "fn=NAME" come lines of a line number and a count.
Result<> add_counts(const std::string& path, Costs& costs) {
  return read_file(path).transform([&](const std::string& text) {
    double* account = nullptr;
    for (const std::string_view line : split(text, '\n')) {
      if (line.starts_with("fn=")) {
        account = &costs[measured_name(line.substr(3))];
      } else if (account != nullptr && !line.empty() && std::isdigit(line[0]) != 0) {
        const auto count = parse_number<uint64_t>(trimmed(line.substr(line.find(' ') + 1)));
        *account += static_cast<double>(count.value_or(0));
      }
    }
  });
}

Result<> add_samples(const std::string& path, Costs& costs) {
  return read_perf_samples(path).transform([&](const auto& samples) {
    for (const auto& [symbol, count] : samples) costs[measured_name(symbol)] += count;
  });
}

}  // namespace

Command shell_command(const std::string& script) {
  return Command::of({"sh", "-c", "exec </dev/null; " + script});
}

Result<Reading> run_workload(const std::string& script, Measure measure, const std::string& scratch,
                             std::optional<std::chrono::seconds> limit) {
  remove_tree(scratch);
  if (auto made = make_folders(scratch); !made) return failure(made.error());
  Arguments words;
  if (limit) words = {"timeout", "--signal=KILL", std::to_string(limit->count())};
  const auto append = [&](const auto& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  const bool counted = measure == Measure::instructions;
  if (counted && !contains(script, kPrefixVariable)) {
    for (const std::string_view word : words_of(kCounter)) words.emplace_back(word);
  } else if (measure == Measure::time) {
    append(perf_recorder(scratch + "/samples"));
    append(Arguments{"--quiet", "--"});
  }
  append(shell_command(script).arguments);
  Command command = Command::of(words);
  command.environment = {std::string(kPrefixVariable) + "=" + (counted ? kCounter : ""),
                         "MLWRAP_COUNTS=" + scratch};

  const auto start = std::chrono::steady_clock::now();
  auto finished = run(command, {.most_bytes = kMostOutput, .outlive_signals = true});
  if (!finished) return failure(finished.error());
  Reading reading{std::move(*finished), {}, std::chrono::steady_clock::now() - start};
  if (reading.finished.status() != 0) return reading;
  for (const std::string& name : names_in_folder(scratch).value_or(Arguments{})) {
    const auto added =
        (counted ? add_counts : add_samples)(absolute_path(name, scratch), reading.costs);
    if (!added) return failure(added.error());
  }
  remove_tree(scratch);
  return reading;
}

Result<> check_tools(Measure measure, const std::string& scratch) {
  const auto reading = run_workload("true", measure, scratch, std::nullopt);
  if (reading && reading->finished.status() == 0) return {};
  return failure((measure == Measure::time ? "perf (Debian's linux-perf) cannot record: "
                                           : "Valgrind cannot count: ") +
                 (reading ? std::string(trimmed(reading->finished.err)) : reading.error()));
}

}  // namespace mlwrap::tuning
