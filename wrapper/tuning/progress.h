#pragma once

#include <unistd.h>

#include <string>

#include "base/files.h"

namespace mlwrap::tuning {

// Tells on stderr how far the work is: on a terminal in one line, and otherwise a line each time.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(const std::string& text) const {
    write_all(STDERR_FILENO, terminal_ ? kErase + text : text + "\n");
  }
  void clear() const { write_all(STDERR_FILENO, terminal_ ? kErase : ""); }

 private:
  static constexpr const char* kErase = "\r\033[K";
  bool terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace mlwrap::tuning
