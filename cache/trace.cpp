#include "cache/trace.h"

#include <sys/mman.h>

#include <cstring>

#include "base/files.h"
#include "base/installation.h"

namespace mlwrap::cache {

Trace::Trace(size_t capacity) {
  const Descriptor memory(memfd_create("mlwrap-trace", MFD_CLOEXEC));
  if (!memory || !may_grow_to(capacity) ||
      ftruncate(memory.get(), static_cast<off_t>(capacity)) != 0)
    return;
  void* log = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (log == MAP_FAILED) return;
  log_ = {static_cast<char*>(log), capacity};
  new (log) TraceHeader();
  memory_ = inheritable_copy(memory);
}

Trace::~Trace() {
  if (!log_.empty()) munmap(log_.data(), log_.size());
}

void Trace::attach(Command& command) const {
  if (!memory_) return;
  command.preload(preloadable(kTracerFile));
  command.environment.push_back(std::string(kTraceVariable) + "=" + std::to_string(memory_.get()));
}

std::vector<Event> Trace::events() const {
  std::vector<Event> events;
  const uint64_t end = log_.empty() ? 0 : reinterpret_cast<const TraceHeader*>(log_.data())->end;
  if (end > log_.size()) return {};
  for (uint64_t at = sizeof(TraceHeader); at + sizeof(TraceEvent) <= end;) {
    TraceEvent event;
    std::memcpy(&event, &log_[at], sizeof event);
    if (at + event.total_bytes() > end) return {};
    events.push_back({event.act,
                      {log_.data() + at + sizeof event, event.name_bytes},
                      event.stamp,
                      event.by_front_end});
    at += event.total_bytes();
  }
  return events;
}

}  // namespace mlwrap::cache
