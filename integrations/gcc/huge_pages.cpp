// Preloaded into the compiler, to back its heap with huge pages.
//
// GCC's collector takes memory in 2 MiB blocks and touches them one small page at a time, at the
// price of a fault each. Aligned and advised, a block costs one fault. Only addresses change.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// Faults weigh only on short compiles. A long one would go on to take huge pages that a virtual
// machine has given back to its host, which cost more than they save.
constexpr int kMostBlocks = 32;

char* system_mmap(void* hint, size_t size, int protection, int flags, int file, off_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system call returns an address.
  return reinterpret_cast<char*>(syscall(SYS_mmap, hint, size, protection, flags, file, offset));
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" void* mmap(void* hint, size_t size, int protection, int flags, int file, off_t offset) {
  static int blocks = 0;
  if (hint == nullptr && size == kHugePage && flags == (MAP_PRIVATE | MAP_ANONYMOUS) &&
      ++blocks <= kMostBlocks) {
    char* room = system_mmap(nullptr, 2 * size, protection, flags, file, offset);
    if (room != MAP_FAILED) {
      const size_t skip = -reinterpret_cast<uintptr_t>(room) % kHugePage;
      if (skip > 0) munmap(room, skip);
      munmap(room + skip + size, size - skip);
      madvise(room + skip, size, MADV_HUGEPAGE);
      return room + skip;
    }
  }
  return system_mmap(hint, size, protection, flags, file, offset);
}
