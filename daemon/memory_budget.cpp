#include "daemon/memory_budget.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

// The word that follows `label` in a file of the kernel's.
std::string word_after(const std::string& path, std::string_view label) {
  const std::string text = read_file(path).value_or("");
  const size_t at = text.find(label);
  if (at == std::string::npos) return "";
  const auto words = words_of(std::string_view(text).substr(at + label.size()));
  return words.empty() ? "" : std::string(words.front());
}

uint64_t available_bytes() {
  uint64_t bytes =
      parse_number<uint64_t>(word_after("/proc/meminfo", "MemAvailable:")).value_or(0) * 1024;
  for (std::string group = word_after("/proc/self/cgroup", "0::"); group.starts_with('/');
       group = group == "/" ? "" : parent_of(group)) {
    const std::string limit = word_after("/sys/fs/cgroup" + group + "/memory.max", "");
    bytes = std::min(bytes, parse_number<uint64_t>(limit).value_or(bytes));
  }
  return bytes;
}

}  // namespace

uint32_t spare_heap_percent(size_t compiles) {
  using Clock = std::chrono::steady_clock;
  static const size_t processors = std::thread::hardware_concurrency();
  static Clock::time_point expiry;
  static uint64_t available = 0;
  if (Clock::now() >= expiry) {
    available = available_bytes();
    expiry = Clock::now() + std::chrono::seconds(1);
  }
  return spare_heap_percent(available, std::max(compiles, processors));
}

}  // namespace mlwrap
