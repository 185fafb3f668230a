// Statistics. They live in a small shared file, not in the daemon, so that a call which never
// reaches the daemon is counted too.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "base/table.h"

namespace mlwrap {

class StateFolder;

// The value is the counter's place in the file: append, and never renumber.
enum class Counter : uint8_t {
  hits,
  misses,
  tuned,
  sliced,
  rewritten,
  failed,
  functions,
  functions_tuned,
  functions_guarded,
  compile_us,
  saved_us,

  link,
  query,
  preprocess,
  not_one_source,
  other_language,
  special_file,
  unsupported_option,
  other_compiler,
  nested_call,
  bad_setting,
  no_daemon,
  daemon_frozen,
  daemon_mismatch,
  no_resources,

  late_message,
  tuned_failure,
  own_trouble,

  no_plugin,
  remembered,
  daemon_lost,
  nothing_to_skip,

  first_compile,
  source_changed,
  input_changed,
  options_changed,
  variable_changed,
  compiler_changed,
  modes_changed,
  other_place,
  entry_gone,
  not_looked_up,

  uses_clock,
  input_unstable,
  untraceable,
  too_large,
  output_contested,

  slice_hits,
  slice_failure,

  remote_hits,
  uploads,
  remote_errors,
  remote_rejects,
  distributed,
  not_distributed,

  precompiled,
  precompiles,
  precompiles_ignored,
  prefix_failure,
  links,
  count
};

// `bypasses` and `retries` are the sums of their reasons.
enum class CounterGroup : uint8_t { total, bypass, retry, untuned, miss, unstored };

struct CounterRow {
  Counter id;
  CounterGroup group;
  std::string_view name;
  std::string_view help;
};

#define MLWRAP_ROW(group, id, help) \
  CounterRow { Counter::id, CounterGroup::group, #id, help }
inline constexpr std::array kCounters{
    MLWRAP_ROW(total, hits, "results restored"),
    MLWRAP_ROW(total, misses, "compiles run"),
    MLWRAP_ROW(total, tuned, "compiles in which the plugin refused a pass"),
    MLWRAP_ROW(total, sliced, "compiles of a slice"),
    MLWRAP_ROW(total, rewritten, "compiles given cheaper flags, for want of the plugin"),
    MLWRAP_ROW(total, failed, "compiles that ended in the compiler's error"),
    MLWRAP_ROW(total, functions, "functions compiled with the plugin"),
    MLWRAP_ROW(total, functions_tuned, "functions that skipped a pass"),
    MLWRAP_ROW(total, functions_guarded, "functions to which a guard gave passes back"),
    MLWRAP_ROW(total, compile_us, "spent in the compiler"),
    MLWRAP_ROW(total, saved_us, "not spent in the compiler, by estimate"),

    MLWRAP_ROW(bypass, link, "a link"),
    MLWRAP_ROW(bypass, query, "a question to the compiler, such as --version"),
    MLWRAP_ROW(bypass, preprocess, "preprocessing or a syntax check only"),
    MLWRAP_ROW(bypass, not_one_source, "no source, or several"),
    MLWRAP_ROW(bypass, other_language, "a header, or not C, C++ or assembly"),
    MLWRAP_ROW(bypass, special_file, "source and output are not two regular files"),
    MLWRAP_ROW(bypass, unsupported_option, "an option that dumps, reports or is malformed"),
    MLWRAP_ROW(bypass, other_compiler, "the compile may run on another machine"),
    MLWRAP_ROW(bypass, nested_call, "called from inside another wrapped compile"),
    MLWRAP_ROW(bypass, bad_setting, "a fault in the settings, modes, profile or model"),
    MLWRAP_ROW(bypass, no_daemon, "the daemon could not be started, or died"),
    MLWRAP_ROW(bypass, daemon_frozen, "the daemon did not answer in time"),
    MLWRAP_ROW(bypass, daemon_mismatch, "the daemon is of another version or sees other files"),
    MLWRAP_ROW(bypass, no_resources, "no process or descriptor was to be had"),

    MLWRAP_ROW(retry, late_message, "a message appeared after passes were skipped"),
    MLWRAP_ROW(retry, tuned_failure, "the compile failed after passes were skipped"),
    MLWRAP_ROW(retry, own_trouble, "the compiler crashed, or complained of mlwrap's libraries"),

    MLWRAP_ROW(untuned, no_plugin, "the plugin does not fit this compiler"),
    MLWRAP_ROW(untuned, remembered, "the unit needed a retry before"),
    MLWRAP_ROW(untuned, daemon_lost, "the daemon went away during the compile"),
    MLWRAP_ROW(untuned, nothing_to_skip, "every function keeps every pass, or none is optimised"),

    MLWRAP_ROW(miss, first_compile, "no earlier compile of it is known"),
    MLWRAP_ROW(miss, source_changed, "the source changed"),
    MLWRAP_ROW(miss, input_changed, "a header or another input changed"),
    MLWRAP_ROW(miss, options_changed, "the options or the policy changed"),
    MLWRAP_ROW(miss, variable_changed, "the environment changed"),
    MLWRAP_ROW(miss, compiler_changed, "the compiler changed"),
    MLWRAP_ROW(miss, modes_changed, "the profile, the pins or a rollback call for other modes"),
    MLWRAP_ROW(miss, other_place, "the stored result is right only where it was made"),
    MLWRAP_ROW(miss, entry_gone, "the earlier result was not stored, or is evicted or damaged"),
    MLWRAP_ROW(miss, not_looked_up, "the settings or the output files forbid a hit"),

    MLWRAP_ROW(unstored, uses_clock, "it uses __DATE__, __TIME__ or the times of files"),
    MLWRAP_ROW(unstored, input_unstable, "an input changed during the compile"),
    MLWRAP_ROW(unstored, untraceable, "its inputs or outputs could not be followed"),
    MLWRAP_ROW(unstored, too_large, "an input or the result is too large"),
    MLWRAP_ROW(unstored, output_contested, "another program wrote to its output meanwhile"),

    MLWRAP_ROW(total, slice_hits, "hits for which only the slice was unchanged"),
    MLWRAP_ROW(retry, slice_failure, "a compile of the slice failed, or could not be trusted"),

    MLWRAP_ROW(total, remote_hits, "hits whose result came from the remote"),
    MLWRAP_ROW(total, uploads, "entries written to the remote"),
    MLWRAP_ROW(total, remote_errors, "times that the remote failed, or was too slow"),
    MLWRAP_ROW(total, remote_rejects, "values from the remote that were damaged or unsafe"),
    MLWRAP_ROW(total, distributed, "compiles that a worker ran"),
    MLWRAP_ROW(total, not_distributed, "compiles that ran here in spite of prefix_command"),

    MLWRAP_ROW(total, precompiled, "compiles that loaded their leading includes precompiled"),
    MLWRAP_ROW(total, precompiles, "runs of includes that were precompiled"),
    MLWRAP_ROW(total, precompiles_ignored, "times that GCC would not load them"),
    MLWRAP_ROW(retry, prefix_failure, "a compile with precompiled includes could not be trusted"),
    MLWRAP_ROW(total, links, "links with -flto that were given modes"),
};
#undef MLWRAP_ROW
static_assert(follows_its_enum(kCounters));

// A counted reason, with the particulars that `explain` shows.
struct Cause {
  Counter reason = Counter::misses;
  std::string detail{};

  // The default stands for none.
  explicit operator bool() const { return reason != Counter::misses; }
  static auto fields(auto& self) { return std::tie(self.reason, self.detail); }
};

// Safe in any number of processes at once. Where the file cannot be written, counts are dropped.
class Counters {
 public:
  // Names a file in memory, itself of this name, that counts the calls of one build.
  static constexpr const char* kTallyVariable = "MLWRAP_RUN_TALLY";

  explicit Counters(const StateFolder& folder);
  // Of that file alone.
  explicit Counters(const std::string& tally);
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;
  ~Counters();

  void add(Counter counter, uint64_t amount = 1);
  [[nodiscard]] uint64_t get(Counter counter) const;
  [[nodiscard]] uint64_t sum(CounterGroup group) const;
  void zero();

 private:
  std::span<uint64_t> slots_;
  std::span<uint64_t> tally_;
};

}  // namespace mlwrap
