#include "slicer/shelf.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "base/files.h"

namespace mlwrap::slicer {
namespace {

// A full bucket forgets a fingerprint, which is then vetted again.
using Bucket = std::array<Hash, 8>;
constexpr size_t kBuckets = size_t{1} << 18;
constexpr size_t kVettedBytes = kBuckets * sizeof(Bucket);

struct Slot {
  Hash key = 0;
  Hash checksum = 0;
  uint32_t offset = 0;
  uint32_t size = 0;
};
using Row = std::array<Slot, 4>;
constexpr size_t kRows = size_t{1} << 14;
constexpr size_t kIndexBytes = kRows * sizeof(Row);
// The file then starts afresh.
constexpr size_t kMostRecordBytes = size_t{256} << 20;

size_t size_of(const Descriptor& file) {
  return stamp_at(file.get(), "", AT_EMPTY_PATH).value_or(Stamp{}).size;
}

// Empty unless the file has at least so many bytes.
std::span<char> map(const Descriptor& file, size_t least, int protection) {
  const size_t size = size_of(file);
  void* start =
      size < least ? MAP_FAILED : mmap(nullptr, size, protection, MAP_SHARED, file.get(), 0);
  return start == MAP_FAILED ? std::span<char>() : std::span(static_cast<char*>(start), size);
}

std::span<char> map_to_read(const StateFolder& folder, const char* name, size_t least) {
  return map(Descriptor(openat(folder.descriptor(), name, O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
             least, PROT_READ);
}

// The blocks are reserved, since touching a hole on a full disk would raise SIGBUS.
Descriptor open_to_write(int folder, const char* name, size_t least) {
  Descriptor file(openat(folder, name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (size_of(file) >= least) return file;
  if (may_grow_to(least) && posix_fallocate(file.get(), 0, least) == 0) return file;
  unlinkat(folder, name, 0);
  return {};
}

Hash checksum_of(Hash key, std::string_view bytes) { return mix(key, hash_of(bytes)); }

}  // namespace

Shelf::Shelf(const StateFolder& folder)
    : vetted_(map_to_read(folder, StateFolder::kVetted, kVettedBytes)),
      records_(map_to_read(folder, StateFolder::kHeaders, kIndexBytes)) {}

Shelf::~Shelf() {
  for (const auto bytes : {vetted_, records_}) {
    if (!bytes.empty()) munmap(bytes.data(), bytes.size());
  }
}

std::vector<bool> Shelf::are_vetted(std::span<const Hash> fingerprints) const {
  constexpr size_t kAhead = 16;
  std::vector<bool> found(fingerprints.size());
  const auto* buckets = reinterpret_cast<const Bucket*>(vetted_.data());
  for (size_t i = 0; i < found.size() && buckets != nullptr; ++i) {
    __builtin_prefetch(&buckets[fingerprints[std::min(i + kAhead, found.size() - 1)] % kBuckets]);
    found[i] = fingerprints[i] != 0 &&
               std::ranges::contains(buckets[fingerprints[i] % kBuckets], fingerprints[i]);
  }
  return found;
}

std::string_view Shelf::record(Hash key) const {
  if (records_.empty()) return {};
  const Row row = reinterpret_cast<const Row*>(records_.data())[key % kRows];
  const auto* slot = std::ranges::find(row, key, &Slot::key);
  if (slot == row.end() || size_t{slot->offset} + slot->size > records_.size()) return {};
  const std::string_view bytes(records_.data() + slot->offset, slot->size);
  return checksum_of(key, bytes) == slot->checksum ? bytes : std::string_view();
}

void add_vetted(int folder, std::span<const Hash> fingerprints) {
  if (fingerprints.empty()) return;
  const auto bytes = map(open_to_write(folder, StateFolder::kVetted, kVettedBytes), kVettedBytes,
                         PROT_READ | PROT_WRITE);
  if (bytes.empty()) return;
  for (const Hash fingerprint : fingerprints) {
    Bucket& bucket = reinterpret_cast<Bucket*>(bytes.data())[fingerprint % kBuckets];
    if (std::ranges::contains(bucket, fingerprint)) continue;
    auto* slot = std::ranges::find(bucket, 0);
    if (slot == bucket.end()) slot = &bucket[mix(fingerprint, bucket[0]) % bucket.size()];
    std::atomic_ref(*slot).store(fingerprint, std::memory_order_relaxed);
  }
  munmap(bytes.data(), bytes.size());
}

void add_records(int folder, std::span<const Record> records) {
  if (records.empty()) return;
  const Descriptor file = open_to_write(folder, StateFolder::kHeaders, kIndexBytes);
  size_t end = size_of(file);
  for (const auto& [key, bytes] : records) {
    const Slot fresh{key, checksum_of(key, bytes), static_cast<uint32_t>((end + 7) / 8 * 8),
                     static_cast<uint32_t>(bytes.size())};
    end = fresh.offset + bytes.size();
    if (end > kMostRecordBytes || !may_grow_to(end)) {
      unlinkat(folder, StateFolder::kHeaders, 0);
      return;
    }
    Row row;
    const off_t place = key % kRows * sizeof row;
    if (pread(file.get(), &row, sizeof row, place) != sizeof row ||
        pwrite(file.get(), bytes.data(), bytes.size(), fresh.offset) != std::ssize(bytes)) {
      return;
    }
    auto* slot = std::ranges::find(row, key, &Slot::key);
    *(slot != row.end() ? slot : std::ranges::min_element(row, {}, &Slot::offset)) = fresh;
    if (pwrite(file.get(), &row, sizeof row, place) != sizeof row) return;
  }
}

void clear_shelf(int folder) {
  for (const char* name : {StateFolder::kVetted, StateFolder::kHeaders}) unlinkat(folder, name, 0);
}

}  // namespace mlwrap::slicer
