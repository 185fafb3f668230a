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

bool is_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace mlwrap::protocol
