// The wrapper's side of the tracer.
#pragma once

#include <span>
#include <vector>

#include "base/descriptor.h"
#include "base/process.h"
#include "cache/trace_format.h"

namespace mlwrap::cache {

struct Event {
  Act act;
  // Valid while the trace lives.
  std::string_view name;
  Stamp stamp;
  bool by_front_end = false;
};

class Trace {
 public:
  // Takes only address space, until a compile uses it.
  explicit Trace(size_t capacity);
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;
  ~Trace();

  // Makes the command, and all that it starts, write here.
  void attach(Command& command) const;

  // In order of time. None if there was no memory for the trace, or too little.
  [[nodiscard]] std::vector<Event> events() const;

 private:
  Descriptor memory_;
  std::span<char> log_;
};

}  // namespace mlwrap::cache
