#include "daemon/protocol.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/wire.h"

namespace mlwrap::protocol {

Hello Hello::own() {
  const Stamp mounts = stamp_of("/proc/self/ns/mnt").value_or(Stamp{});
  const Stamp root = stamp_of("/").value_or(Stamp{});
  return {std::string(kVersion) + " protocol " + std::to_string(kProtocolVersion),
          wire::encode(mounts.inode, root.device, root.inode)};
}

std::optional<pid_t> own_users_process(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
    return std::nullopt;
  return peer.pid;
}

}  // namespace mlwrap::protocol
