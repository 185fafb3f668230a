#include "daemon/cache_store.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>

#include <utility>

#include "base/files.h"
#include "base/wire.h"

namespace mlwrap {
namespace {

using Clock = std::chrono::steady_clock;

// Every one of them may have to be checked for one miss.
constexpr size_t kMostVariants = 32;
// No client waits longer for housekeeping.
constexpr auto kTimeSlice = std::chrono::milliseconds(20);
constexpr uint64_t kBlockBytes = 4096;

const std::string kRowPrefix = "e/";
const std::string kUsePrefix = "u/";
constexpr std::string_view kLastUseKey = "last-use";

std::string use_key(uint64_t time, const std::string& name) {
  return kUsePrefix + ordered_key(time) + name;
}
std::string shard_key(size_t shard) { return "s/" + cache::shard_name(shard); }
uint64_t on_disk(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

}  // namespace

CacheStore::CacheStore(const std::string& index_path, std::string folder)
    : database_(index_path), folder_(std::move(folder)) {}

// Never falls, even if the clock does.
uint64_t CacheStore::next_use() {
  if (last_use_ == 0)
    last_use_ = wire::decode<uint64_t>(database_.get(kLastUseKey).value_or("")).value_or(0);
  last_use_ = std::max<uint64_t>(last_use_ + 1, file_clock_ns());
  database_.put(kLastUseKey, wire::encode(last_use_));
  return last_use_;
}

std::optional<CacheStore::Row> CacheStore::row(const std::string& name) {
  return wire::decode<Row>(database_.get(kRowPrefix + name).value_or(""));
}

void CacheStore::notice_new_index() {
  if (std::exchange(generation_, database_.losses()) != generation_) shards_ = {};
}

CacheStore::Usage& CacheStore::shard_usage(size_t shard) {
  notice_new_index();
  if (!shards_[shard])
    shards_[shard] = wire::decode<Usage>(database_.get(shard_key(shard)).value_or(""));
  if (!shards_[shard]) survey(shard);
  return *shards_[shard];
}

void CacheStore::set_row(const std::string& name, std::optional<Row> now) {
  const size_t shard = cache::shard_of(name);
  Usage usage = shard_usage(shard);
  if (const auto old = row(name)) {
    database_.erase(use_key(old->last_use, name));
    usage = {usage.entries - std::min<uint64_t>(usage.entries, 1),
             usage.bytes - std::min(usage.bytes, old->bytes)};
  }
  if (now) {
    database_.put(kRowPrefix + name, wire::encode(*now));
    database_.put(use_key(now->last_use, name), "");
    usage = {usage.entries + 1, usage.bytes + now->bytes};
  } else {
    database_.erase(kRowPrefix + name);
  }
  shards_[shard] = usage;
  database_.put(shard_key(shard), wire::encode(usage));
}

std::vector<std::string> CacheStore::entries_for(const std::string& key) {
  shard_usage(cache::shard_of(key));
  std::multimap<uint64_t, std::string, std::greater<>> by_use;
  database_.scan(kRowPrefix + key,
                 [&](std::string_view row_key, std::optional<std::string_view> value) {
                   by_use.emplace(wire::decode<Row>(value.value_or("")).value_or(Row{}).last_use,
                                  row_key.substr(kRowPrefix.size()));
                   return true;
                 });
  std::vector<std::string> names;
  names.reserve(by_use.size());
  for (auto& [time, name] : by_use) names.push_back(std::move(name));
  return names;
}

void CacheStore::add(const std::string& name, std::string_view file) {
  // The row comes first: a row with no file costs a miss, but a file with no row is never evicted.
  set_row(name, Row{next_use(), on_disk(file.size())});
  database_.commit();
  const std::string path = path_of(name);
  if (!replace_file(path, file) && !(make_folders(parent_of(path)) && replace_file(path, file)))
    remove(name);
  const std::vector<std::string> variants = entries_for(name.substr(0, cache::kKeyDigits));
  for (size_t i = kMostVariants; i < variants.size(); ++i) remove(variants[i]);
}

bool CacheStore::adopt(const std::string& name, const std::string& path) {
  set_row(name, Row{next_use(), on_disk(stamp_of(path).value_or(Stamp{}).size)});
  database_.commit();
  const std::string place = path_of(name);
  const bool moved = make_folders(parent_of(place)) && rename(path.c_str(), place.c_str()) == 0;
  if (!moved) remove(name);
  return moved;
}

bool CacheStore::confine(const std::string& start, uint64_t bytes) {
  constexpr uint64_t kHourNs = 3600 * kSecondNs;
  uint64_t kept = 0;
  for (const std::string& name : entries_for(start)) {
    const Row one = row(name).value_or(Row{});
    if (kept + one.bytes > bytes && one.last_use + kHourNs < next_use()) {
      remove(name);
    } else {
      kept += one.bytes;
    }
  }
  return kept <= bytes;
}

void CacheStore::touch(const std::string& name) {
  const auto old = row(name);
  if (!old) return survey(cache::shard_of(name));
  set_row(name, Row{next_use(), old->bytes});
}

void CacheStore::remove(const std::string& name) {
  unlink(path_of(name).c_str());
  set_row(name, std::nullopt);
}

bool CacheStore::trim(uint64_t bytes) {
  if (!heal()) return false;
  for (const auto deadline = Clock::now() + kTimeSlice; usage().bytes > bytes;) {
    if (Clock::now() > deadline) return false;
    std::string oldest;
    database_.scan(kUsePrefix, [&](std::string_view key, auto) { return (oldest = key).empty(); });
    const size_t name_at = use_key(0, "").size();
    if (oldest.size() <= name_at) {  // The sums count rows that are lost.
      database_.erase(oldest);
      survey(std::ranges::max_element(shards_, {},
                                      [](const auto& one) { return one.value_or(Usage{}).bytes; }) -
             shards_.begin());
      continue;
    }
    remove(oldest.substr(name_at));
    database_.erase(oldest);
  }
  return true;
}

void CacheStore::survey(size_t shard) {
  std::map<std::string, Row> known;
  database_.scan(kRowPrefix + cache::shard_name(shard), [&](std::string_view key, auto value) {
    known.emplace(key.substr(kRowPrefix.size()),
                  wire::decode<Row>(value.value_or("")).value_or(Row{}));
    return true;
  });
  for (const auto& [name, old] : known) {
    database_.erase(kRowPrefix + name);
    database_.erase(use_key(old.last_use, name));
  }
  Usage usage;
  for (const std::string& name : cache::list_shard(folder_, shard, true)) {
    const Stamp stamp = stamp_of(path_of(name)).value_or(Stamp{});
    if (!stamp.regular()) continue;
    const Row now{known[name].last_use != 0 ? known[name].last_use
                                            : std::min(stamp.modified_ns, file_clock_ns()),
                  on_disk(stamp.size)};
    database_.put(kRowPrefix + name, wire::encode(now));
    database_.put(use_key(now.last_use, name), "");
    usage = {usage.entries + 1, usage.bytes + now.bytes};
  }
  database_.put(shard_key(shard), wire::encode(usage));
  shards_[shard] = usage;
}

bool CacheStore::heal() {
  notice_new_index();
  const auto deadline = Clock::now() + kTimeSlice;
  for (size_t shard = 0; shard < shards_.size(); ++shard) {
    if (shards_[shard]) continue;
    if (Clock::now() > deadline) return false;
    shard_usage(shard);
  }
  return true;
}

CacheStore::Usage CacheStore::usage() {
  Usage sum;
  for (const auto& shard : shards_) {
    if (shard) sum = {sum.entries + shard->entries, sum.bytes + shard->bytes};
  }
  return sum;
}

cache::FileHashes::Shelf CacheStore::shelf() {
  const auto key = [](uint16_t slot) { return "h/" + wire::encode(slot); };
  return {.get = [=, this](uint16_t slot) { return database_.get(key(slot)).value_or(""); },
          .put = [=, this](uint16_t slot,
                           const std::string& value) { database_.put(key(slot), value); }};
}

}  // namespace mlwrap
