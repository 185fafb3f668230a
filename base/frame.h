// Messages on a stream socket: four bytes of length, one byte of kind, then the body.
// Header only, since the compiler plugin uses it.
#pragma once

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>

#include "base/wire.h"

namespace mlwrap {

// A unit with a million functions stays below this.
inline constexpr size_t kMaxFrameBytes = size_t{1} << 29;

using FrameHeader = std::array<char, 5>;

struct Frame {
  uint8_t kind = 0;
  std::string body;

  // A message type names its kind in a constant `kKind`.
  template <class Message>
  static Frame of(const Message& message) {
    return {Message::kKind, wire::encode(message)};
  }

  template <class Message>
  [[nodiscard]] std::optional<Message> as() const {
    return kind == Message::kKind ? wire::decode<Message>(body) : std::nullopt;
  }

  // A frame with room for the body that the header announces, unless that is too long.
  static std::optional<Frame> announced_by(const FrameHeader& header) {
    size_t size = 0;
    for (int i = 3; i >= 0; --i) size = size << 8 | static_cast<uint8_t>(header[i]);
    if (size > kMaxFrameBytes) return std::nullopt;
    return Frame{static_cast<uint8_t>(header[4]), std::string(size, '\0')};
  }

  [[nodiscard]] std::string bytes() const {
    std::string result;
    for (int i = 0; i < 4; ++i) result += static_cast<char>(body.size() >> (8 * i));
    result += static_cast<char>(kind);
    return result += body;
  }
};

// These block for as long as the socket's timeouts allow. On failure `errno` is EAGAIN if and
// only if the time ran out.
inline bool send_bytes(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

inline bool receive_bytes(int socket, char* into, size_t size) {
  for (size_t done = 0; done < size;) {
    errno = 0;
    const ssize_t received = recv(socket, into + done, size - done, 0);
    if (received <= 0 && errno != EINTR) return false;
    if (received > 0) done += received;
  }
  return true;
}

inline std::optional<Frame> receive_frame(int socket) {
  FrameHeader header{};
  if (!receive_bytes(socket, header.data(), header.size())) return std::nullopt;
  auto frame = Frame::announced_by(header);
  if (!frame || !receive_bytes(socket, frame->body.data(), frame->body.size())) return std::nullopt;
  return frame;
}

}  // namespace mlwrap
