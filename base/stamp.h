// Stamps tell whether a file has changed. Header only, since the tracer uses it.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <ctime>
#include <tuple>

namespace mlwrap {

inline constexpr int64_t kSecondNs = 1'000'000'000;

constexpr int64_t nanoseconds(const timespec& time) {
  return (time.tv_sec * kSecondNs) + time.tv_nsec;
}

// The clock from which the kernel stamps files. It ticks every 1 to 10 ms.
inline int64_t file_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return nanoseconds(now);
}

// Changes when the clock is set.
inline int64_t clock_era() {
  timespec steady{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &steady);
  return (file_clock_ns() - nanoseconds(steady)) / (kSecondNs / 4);
}

// Nobody can set ctime, so a file with an equal stamp has equal contents, provided that the
// stamp was `settled` before the contents were read.
struct Stamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  uint32_t mode = 0;
  uint32_t owner = 0;
  // Only for a ctime so coarse that a write could get it again after the clock was set back.
  int64_t era = 0;

  static Stamp of(const struct stat& status) {
    return {.device = status.st_dev,
            .inode = status.st_ino,
            .size = static_cast<uint64_t>(status.st_size),
            .modified_ns = nanoseconds(status.st_mtim),
            .changed_ns = nanoseconds(status.st_ctim),
            .mode = status.st_mode,
            .owner = status.st_uid,
            .era = status.st_ctim.tv_nsec % 1'000'000 == 0 ? clock_era() : 0};
  }

  // From this time on, one more write would be given another ctime. Zeros at the end suggest a
  // file system that rounds, at worst to two seconds.
  [[nodiscard]] int64_t settles_at_ns() const {
    int64_t grain = 1;
    while (grain < kSecondNs && changed_ns % (grain * 10) == 0) grain *= 10;
    return changed_ns + (grain == kSecondNs ? 2 * grain : grain);
  }
  [[nodiscard]] bool settled() const { return settles_at_ns() <= file_clock_ns(); }
  // Waits for a file that was written a moment ago. False if that would take long.
  [[nodiscard]] bool settles_soon() const {
    for (const timespec pause{0, 200'000}; !settled(); nanosleep(&pause, nullptr)) {
      if (settles_at_ns() - file_clock_ns() >= kSecondNs / 20) return false;
    }
    return true;
  }
  [[nodiscard]] bool regular() const { return S_ISREG(mode); }
  [[nodiscard]] bool folder() const { return S_ISDIR(mode); }

  bool operator==(const Stamp&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.device, self.inode, self.size, self.modified_ns, self.changed_ns,
                    self.mode, self.owner, self.era);
  }
};

}  // namespace mlwrap
