// The one error convention: expected trouble is a value that carries its message.
#pragma once

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <expected>
#include <string>

namespace mlwrap {

template <class T = void>
using Result = std::expected<T, std::string>;

inline auto failure(std::string message) { return std::unexpected(std::move(message)); }

// Describes `errno`, as in "notes.txt: Permission denied".
inline auto system_failure(const std::string& subject) {
  return failure(subject + ": " + std::strerror(errno));
}

// Bad input, in the form that editors jump to.
inline auto failure_at(const std::string& file, size_t line, const std::string& cause) {
  return failure(file + ":" + std::to_string(line) + ": " + cause);
}

}  // namespace mlwrap
