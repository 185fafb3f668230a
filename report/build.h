// The calls that one report is about, and the two forms that it takes.
#pragma once

#include "base/json_file.h"
#include "report/timeline.h"

namespace mlwrap::report {

struct Build {
  // By their start.
  std::vector<TimedCall> calls;
  // For each call, a row in which no other call overlaps it.
  std::vector<uint32_t> lanes;

  static Build since(const Timeline& timeline, uint64_t start_us);
  // Back to a long pause, or to a call that was repeated later.
  static Build last(const Timeline& timeline);

  // The deepest folder that holds every source, with its last slash.
  [[nodiscard]] std::string root() const;
};

// One self-contained HTML page. `models` is as `mlwrap model list --json` prints it.
std::string page_for(const Build& build, const Json& models);

// In the Trace Event Format, which Perfetto and chrome://tracing open.
std::string chrome_trace_for(const Build& build);

}  // namespace mlwrap::report
