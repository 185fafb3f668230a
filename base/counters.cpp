#include "base/counters.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>

#include "base/files.h"
#include "base/state_folder.h"

namespace mlwrap {
namespace {

constexpr size_t kFileBytes = 4096;
static_assert(kCounters.size() * sizeof(uint64_t) <= kFileBytes);

bool grow(int file) { return may_grow_to(kFileBytes) && ftruncate(file, kFileBytes) == 0; }

}  // namespace

Counters::Counters(const StateFolder& folder) {
  const Descriptor file(openat(folder.descriptor(), StateFolder::kCounters,
                               O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return;
  if (static_cast<size_t>(status.st_size) < kFileBytes && !grow(file.get())) return;
  void* page = mmap(nullptr, kFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (page == MAP_FAILED) return;
  // On a full disk the first write would raise SIGBUS; this reports it as an error instead.
  // Kernels before 5.14 do not know the request, and get the blocks reserved.
  if (madvise(page, kFileBytes, MADV_POPULATE_WRITE) != 0 &&
      (errno != EINVAL || posix_fallocate(file.get(), 0, kFileBytes) != 0)) {
    munmap(page, kFileBytes);
    return;
  }
  slots_ = {static_cast<uint64_t*>(page), kCounters.size()};
}

Counters::~Counters() {
  if (!slots_.empty()) munmap(slots_.data(), kFileBytes);
}

void Counters::add(Counter counter, uint64_t amount) {
  if (!slots_.empty()) std::atomic_ref(slots_[index_of(counter)]) += amount;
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
