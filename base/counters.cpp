#include "base/counters.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>

#include "base/files.h"
#include "base/state_folder.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr size_t kFileBytes = 4096;
static_assert(kCounters.size() * sizeof(uint64_t) <= kFileBytes);

bool grow(int file) { return may_grow_to(kFileBytes) && ftruncate(file, kFileBytes) == 0; }

std::span<uint64_t> slots_of(const Descriptor& file) {
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return {};
  if (static_cast<size_t>(status.st_size) < kFileBytes && !grow(file.get())) return {};
  void* page = mmap(nullptr, kFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (page == MAP_FAILED) return {};
  // On a full disk the first write would raise SIGBUS; this reports it as an error instead.
  // Kernels before 5.14 do not know the request, and get the blocks reserved.
  if (madvise(page, kFileBytes, MADV_POPULATE_WRITE) != 0 &&
      (errno != EINVAL || posix_fallocate(file.get(), 0, kFileBytes) != 0)) {
    munmap(page, kFileBytes);
    return {};
  }
  return {static_cast<uint64_t*>(page), kCounters.size()};
}

// The path leads through a process's descriptors, and another process may have its number by now.
std::span<uint64_t> tally_at(const std::string& path) {
  if (path.empty() ||
      !link_target(path).starts_with(std::string("/memfd:") + Counters::kTallyVariable))
    return {};
  return slots_of(Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC)));
}

}  // namespace

Counters::Counters(const StateFolder& folder)
    : slots_(slots_of(Descriptor(openat(folder.descriptor(), StateFolder::kCounters,
                                        O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)))),
      tally_(tally_at(environment_value(kTallyVariable))) {}

Counters::Counters(const std::string& tally) : slots_(tally_at(tally)) {}

Counters::~Counters() {
  for (const auto slots : {slots_, tally_}) {
    if (!slots.empty()) munmap(slots.data(), kFileBytes);
  }
}

void Counters::add(Counter counter, uint64_t amount) {
  for (const auto slots : {slots_, tally_}) {
    if (!slots.empty()) std::atomic_ref(slots[index_of(counter)]) += amount;
  }
}

uint64_t Counters::get(Counter counter) const {
  return slots_.empty() ? 0 : std::atomic_ref(slots_[index_of(counter)]).load();
}

uint64_t Counters::sum(CounterGroup group) const {
  uint64_t total = 0;
  for (const CounterRow& row : kCounters) {
    if (row.group == group) total += get(row.id);
  }
  return total;
}

void Counters::zero() {
  for (uint64_t& slot : slots_) std::atomic_ref(slot).store(0);
}

}  // namespace mlwrap
