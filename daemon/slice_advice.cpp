#include "daemon/slice_advice.h"

namespace mlwrap {
namespace {

// With fewer headers, the gain would not soon repay the probes of the compiler.
constexpr uint64_t kLeastHeaderBytes = uint64_t{512} << 10;
// What a slice costs besides the finding: its overlay, its entry and the daemon's work.
constexpr double kOverheadUs = 2000;
// For the sake of later hits alone, it may take so large a part of a miss.
constexpr double kShareForHits = 0.03;
// Headers that have been edited once are likely to be edited again.
constexpr double kShareAfterAnEdit = 0.1;
// For a unit with few headers.
constexpr double kUsualCostUs = 6000;
constexpr float kWeightOfLatest = 0.25;
constexpr size_t kMostFamilies = 4096;

bool pays(const CompileRecord& record, double share_for_hits = kShareForHits) {
  const SliceRecord& slice = record.slice;
  if (slice.tokens.whole == 0) return false;
  const double cost = static_cast<double>(slice.finding_us) + kOverheadUs;
  const auto wall = static_cast<double>(record.wall_us);
  if (cost < share_for_hits * wall) return true;
  if (record.policy == Policy::exact) return false;
  // Without the plugin, the front end's time is a guess.
  const double front_end = record.outcome.front_end_us > 0 ? record.outcome.front_end_us : wall / 5;
  const uint64_t read = slice.compiled ? slice.tokens.compiled : slice.tokens.whole;
  const uint64_t unused = slice.tokens.whole - slice.tokens.needed;
  return front_end * static_cast<double>(unused) / static_cast<double>(read + 1) > cost;
}

}  // namespace

protocol::SliceAdvice SliceAdviser::advise(const std::string& family,
                                           const std::optional<CompileRecord>& earlier,
                                           bool header_edited) const {
  const double share_for_hits = header_edited ? kShareAfterAnEdit : kShareForHits;
  const auto share = shares_.find(family);
  protocol::SliceAdvice advice{
      .pays = share != shares_.end() && share->second >= 0.5F,
      .least_header_bytes = kLeastHeaderBytes,
      .least_compile_us = static_cast<uint64_t>(kUsualCostUs / share_for_hits)};
  if (!earlier) return advice;
  const SliceRecord& slice = earlier->slice;
  advice.failed = earlier->ending == Ending::failed;
  advice.spoiled = slice.spoiled;
  advice.manifest = slice.manifest;
  if (slice.tokens.whole > 0 || slice.header_bytes > 0)
    advice.pays = pays(*earlier, share_for_hits);
  // One for which it did not pay is looked at again once it has grown.
  advice.least_header_bytes = std::max(kLeastHeaderBytes, 2 * slice.header_bytes);
  if (slice.tokens.whole > 0)
    advice.least_compile_us = std::max(advice.least_compile_us, 2 * earlier->wall_us);
  return advice;
}

void SliceAdviser::learn(const std::string& family, const CompileRecord& record) {
  if (record.slice.tokens.whole == 0 && record.slice.header_bytes == 0) return;
  if (shares_.size() >= kMostFamilies) shares_.clear();
  const float paid = pays(record) ? 1 : 0;
  float& share = shares_.try_emplace(family, paid).first->second;
  share += kWeightOfLatest * (paid - share);
}

}  // namespace mlwrap
