// The terminal's last row, kept apart from what a build prints above it.
#pragma once

#include <sys/ioctl.h>

#include <format>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap::commands {

class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  // A job in the background must leave the terminal alone.
  static bool is_possible() {
    const std::string kind = environment_value("TERM");
    return !kind.empty() && kind != "dumb" && tcgetpgrp(STDERR_FILENO) == getpgrp();
  }

  // Each sequence saves the cursor and puts it back. The first also makes room below it.
  void show(std::string_view text) {
    winsize size{};
    if (!is_possible() || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 3) return;
    std::string bytes;
    if (std::exchange(rows_, size.ws_row) != size.ws_row)
      bytes = std::format("\0337\033[r\0338\033D\033M\0337\033[1;{}r\0338", rows_ - 1);
    write_all(STDERR_FILENO, bytes + std::format("\0337\033[{};1H\033[7m{}\033[m\033[K\0338", rows_,
                                                 text.substr(0, size.ws_col - 1)));
  }

  void clear() {
    if (rows_ != 0)
      write_all(STDERR_FILENO,
                std::format("\0337\033[r\033[{};1H\033[K\0338", std::exchange(rows_, 0)));
  }

 private:
  unsigned rows_ = 0;
};

}  // namespace mlwrap::commands
