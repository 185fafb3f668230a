#include "cache/file_hashes.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "base/wire.h"
#include "cache/entry.h"

namespace mlwrap::cache {
namespace {

// About 75 MB.
constexpr size_t kMostFiles = 500'000;
constexpr uint64_t kLargeFileBytes = uint64_t{1} << 19;

bool compares_times(std::string_view text) {
  constexpr std::string_view kWord = "dependency";
  for (size_t at = 0; (at = text.find(kWord, at)) != std::string_view::npos; at += kWord.size()) {
    const std::string_view before = trimmed(text.substr(0, at));
    const std::string_view after = trimmed(text.substr(at + kWord.size()));
    if ((before.ends_with("GCC") || before.ends_with("clang")) && after.find_first_of("\"<\\") == 0)
      return true;
  }
  return false;
}

}  // namespace

std::string FileHashes::digest(int folder, const char* path, const Stamp& stamp) {
  if (!stamp.regular()) return "";
  if (known_.size() >= kMostFiles) known_.clear();
  const uint64_t id = stamp.inode + (stamp.device * 0x9e3779b97f4a7c15);
  Known& known = known_[id];
  if (known.stamp == stamp) return known.digest;
  const bool large = stamp.size >= kLargeFileBytes;
  if (large) known = wire::decode<Known>(shelf_.get(static_cast<uint16_t>(id))).value_or(Known{});
  if (known.stamp == stamp) return known.digest;

  const bool settled = stamp.settled();
  bool marked = false;
  const auto look_at = [&](std::string_view piece) { marked = marked || compares_times(piece); };
  std::string digest = digest_of_file(folder, path, kMaxResultBytes, look_at).value_or("");
  if (marked && !digest.empty()) digest += kComparesTimesMark;
  if (stamp_at(folder, path) != stamp) return "";
  if (settled && !digest.empty()) {
    known = {stamp, digest};
    if (large) shelf_.put(static_cast<uint16_t>(id), wire::encode(known));
  }
  return digest;
}

}  // namespace mlwrap::cache
