#pragma once

#include <sys/resource.h>

#include <cstdint>

namespace mlwrap {

// `whose` is RUSAGE_SELF, or RUSAGE_CHILDREN for those that have been waited for.
inline uint64_t cpu_us(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  return ((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000) + usage.ru_utime.tv_usec +
         usage.ru_stime.tv_usec;
}

}  // namespace mlwrap
