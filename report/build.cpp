#include "report/build.h"

#include <queue>
#include <unordered_set>

namespace mlwrap::report {
namespace {

constexpr uint64_t kLongestPauseUs = 120'000'000;

Build arranged(std::vector<TimedCall> calls) {
  Build build{std::move(calls), {}};
  std::ranges::sort(build.calls, {}, &TimedCall::start_us);
  // When each lane is free again.
  using Lane = std::pair<uint64_t, uint32_t>;
  std::priority_queue<Lane, std::vector<Lane>, std::greater<>> lanes;
  for (const TimedCall& call : build.calls) {
    const bool reuses = !lanes.empty() && lanes.top().first <= call.start_us;
    build.lanes.push_back(reuses ? lanes.top().second : lanes.size());
    if (reuses) lanes.pop();
    lanes.emplace(call.end_us(), build.lanes.back());
  }
  return build;
}

}  // namespace

Build Build::since(const Timeline& timeline, uint64_t start_us) {
  std::vector<TimedCall> calls;
  timeline.read_backwards([&](TimedCall call) {
    if (call.end_us() < start_us) return false;
    calls.push_back(std::move(call));
    return true;
  });
  return arranged(std::move(calls));
}

Build Build::last(const Timeline& timeline) {
  std::vector<TimedCall> calls;
  std::unordered_set<std::string> units;
  uint64_t start_us = UINT64_MAX;
  timeline.read_backwards([&](TimedCall call) {
    if (!calls.empty() && call.end_us() + kLongestPauseUs < start_us) return false;
    if (!units.insert(call.source + '\0' + call.output).second) return false;
    start_us = std::min(start_us, call.start_us);
    calls.push_back(std::move(call));
    return true;
  });
  return arranged(std::move(calls));
}

std::string Build::root() const {
  std::string_view common = calls.empty() ? "" : std::string_view(calls.front().source);
  for (const TimedCall& call : calls)
    common = {common.begin(), std::ranges::mismatch(common, call.source).in1};
  return std::string(common.substr(0, common.rfind('/') + 1));
}

}  // namespace mlwrap::report
