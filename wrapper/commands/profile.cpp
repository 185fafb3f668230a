#include "predictor/profile.h"

#include <print>

#include "base/files.h"
#include "base/text.h"
#include "predictor/perf_data.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

// With fewer, functions that matter are likely to have been missed.
constexpr uint64_t kEnoughSamples = 5000;

Result<> save(const std::vector<SampledBinary>& binaries, const std::string& output) {
  uint64_t samples = 0;
  size_t sampled = 0;
  size_t functions = 0;
  for (const SampledBinary& binary : binaries) {
    functions += binary.functions.size();
    for (const SampledFunction& function : binary.functions) {
      samples += function.samples;
      sampled += function.samples > 0 ? 1 : 0;
    }
  }
  return replace_file(output, format_profile(binaries)).transform([&] {
    complain(std::format("{}: {} samples in {} of {} functions{}", output, samples, sampled,
                         functions,
                         samples < kEnoughSamples ? "; a longer workload would be safer" : ""));
  });
}

Result<> import_perf_data(const ProfileOptions& options) {
  std::vector<SampledBinary> binaries;
  for (const std::string& input : options.inputs) {
    if (!is_perf_data(input)) return failure(input + ": not perf.data, unlike the first file");
    const auto more = read_perf_data(input);
    if (!more) return failure(input + ": " + more.error());
    binaries.insert(binaries.end(), more->begin(), more->end());
  }
  return save(binaries, options.output);
}

Result<> import_names(const ProfileOptions& options) {
  std::vector<std::string> names;
  for (const std::string& input : options.inputs) {
    const auto text = read_file(input);
    if (!text) return failure(text.error());
    for (const auto& [number, line] : content_lines(*text)) {
      if (contains(line, {"\0", 1})) {
        return failure_at(input, number, "neither perf.data nor UTF-8 text");
      }
      // Only C++ names hold spaces or commas, and only beside brackets or in an operator.
      if (line.find_first_of(" \t,;") < line.find_first_of("(<:") && !contains(line, "operator")) {
        return failure_at(input, number,
                          "expected one function name, found " + mlwrap::quoted(line));
      }
      names.emplace_back(line);
    }
  }
  if (names.empty()) return failure(options.inputs.front() + ": names no function");
  return replace_file(options.output, format_profile(names));
}

}  // namespace

Result<> profile_import(const ProfileOptions& options) {
  return is_perf_data(options.inputs.front()) ? import_perf_data(options) : import_names(options);
}

Result<int> profile_record(const ProfileOptions& options, const Arguments& workload) {
  if (workload.empty()) return failure("name the workload after --");
  // A long workload should not be the way to learn that perf or the output's folder is unusable.
  const std::string data = absolute_path(options.output) + "." + std::to_string(getpid()) + ".perf";
  const auto record = [&](const Arguments& command, bool capture) {
    Arguments words = perf_recorder(data);
    if (!capture) words.emplace_back("--quiet");
    words.emplace_back("--");
    words.insert(words.end(), command.begin(), command.end());
    unlink(data.c_str());  // Or perf would keep it as a backup.
    return run(Command::of(words), {.capture = capture});
  };
  const auto trial = record({"true"}, true);
  unlink(data.c_str());
  if (!trial || trial->status() != 0) {
    return failure("perf (Debian's linux-perf) cannot record: " +
                   (trial ? std::string(trimmed(trial->err)) : trial.error()));
  }

  const auto finished = record(workload, false);
  Result<int> status = finished.transform(&Finished::status);
  if (status && *status != 0) {
    complain(std::format("the workload ended with status {}, so no profile is written", *status));
  } else if (status) {
    status = read_perf_data(data)
                 .and_then([&](const auto& binaries) { return save(binaries, options.output); })
                 .transform([] { return 0; });
  }
  unlink(data.c_str());
  return status;
}

}  // namespace mlwrap::commands
