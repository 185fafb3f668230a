#include <ranges>

#include "report/build.h"

namespace mlwrap::report {

// The parts of a call are laid end to end, in the order of their table.
std::string chrome_trace_for(const Build& build) {
  std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
  const char* separator = "\n";
  const size_t root = build.root().size();
  for (const auto& [call, lane] : std::views::zip(build.calls, build.lanes)) {
    uint64_t at = call.start_us - build.calls.front().start_us;
    const auto add = [&](std::string_view name, std::string_view category, uint64_t us,
                         Json details) {
      Json event{{"name", name}, {"cat", category}, {"ph", "X"},  {"ts", at},
                 {"dur", us},    {"pid", 1},        {"tid", lane}};
      if (!details.is_null()) event["args"] = std::move(details);
      text += std::exchange(separator, ",") + to_line(event);
    };
    Json details{{"output", call.output}, {"saved_us", call.saved_us}};
    if (call.miss) details["miss"] = kCounters[index_of(call.miss.reason)].name;
    add(std::string_view(call.source).substr(root), kFates[index_of(call.fate)].name,
        call.total_us(), std::move(details));
    for (const auto& [row, us] : std::views::zip(kParts, call.part_us)) {
      if (us > 0) add(row.name, "part", us, {});
      at += us;
    }
  }
  return text + "]}\n";
}

}  // namespace mlwrap::report
