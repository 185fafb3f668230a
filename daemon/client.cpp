#include "daemon/client.h"

#include <fcntl.h>
#include <sys/un.h>

#include <chrono>
#include <thread>

#include "daemon/lifecycle.h"
#include "daemon/protocol.h"

namespace mlwrap {
namespace {

using namespace std::chrono_literals;

constexpr int kPatienceMs = 2000;
// Once a client has given up on the daemon, others only glance at it. It removes the mark itself
// as soon as it runs again.
constexpr int kGlanceMs = 10;
// Another client's daemon holds the lock, but is still starting or already leaving.
constexpr auto kHandoverWait = 2s;

bool marked_frozen(const StateFolder& folder) {
  return faccessat(folder.descriptor(), StateFolder::kFrozenMark, F_OK, 0) == 0;
}

}  // namespace

DaemonClient::DaemonClient(const StateFolder& folder, std::optional<uint32_t> idle_seconds,
                           const protocol::Hello& hello)
    : folder_(folder), greeting_(Frame::of(hello).bytes()) {
  if (const auto trouble = reach(idle_seconds)) give_up(*trouble);
}

std::optional<Counter> DaemonClient::reach(std::optional<uint32_t> idle_seconds) {
  const auto deadline = std::chrono::steady_clock::now() + kHandoverWait;
  for (auto pause = 500us; !connect();
       pause = std::min<std::chrono::microseconds>(pause * 2, 20ms)) {
    if (errno == EAGAIN) return Counter::daemon_frozen;  // Its backlog is full.
    if (!idle_seconds) return Counter::no_daemon;
    const Launch launch =
        daemon_pid(folder_) ? Launch::another_runs : launch_daemon(folder_, *idle_seconds);
    if (launch == Launch::listening && connect()) break;
    if (launch != Launch::another_runs) return Counter::no_daemon;
    if (marked_frozen(folder_) || std::chrono::steady_clock::now() > deadline) {
      return Counter::daemon_frozen;
    }
    std::this_thread::sleep_for(pause);
  }
  return std::nullopt;
}

bool DaemonClient::connect() {
  socket_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  set_patience(marked_frozen(folder_) ? kGlanceMs : kPatienceMs);
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  folder_.short_path(StateFolder::kSocket).copy(address.sun_path, sizeof address.sun_path - 1);
  return ::connect(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
         protocol::own_users_process(socket_.get());
}

void DaemonClient::set_patience(int milliseconds) {
  const timeval limit{milliseconds / 1000, milliseconds % 1000 * 1000L};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

void DaemonClient::give_up(Counter trouble) {
  trouble_ = trouble;
  socket_.close();
  if (trouble == Counter::daemon_frozen) {
    const Descriptor mark(openat(folder_.descriptor(), StateFolder::kFrozenMark,
                                 O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  }
}

Result<> DaemonClient::read_log(uint64_t& position,
                                const std::function<void(CompileRecord)>& visit) {
  for (;;) {
    auto page = ask<protocol::Records>(protocol::ReadLog{position});
    if (!page) return as_failure();
    if (page->records.empty()) return {};
    for (CompileRecord& record : page->records) visit(std::move(record));
    position = page->next_position;
  }
}

void DaemonClient::tell(const Frame& message) {
  if (socket_ && !send_bytes(socket_.get(), std::exchange(greeting_, "") + message.bytes())) {
    give_up(errno == EAGAIN ? Counter::daemon_frozen : Counter::no_daemon);
  }
}

std::optional<Frame> DaemonClient::exchange(const Frame& request) {
  const bool first = !greeting_.empty();
  tell(request);
  if (!socket_) return std::nullopt;
  auto reply = receive_frame(socket_.get());
  while (reply && reply->kind == protocol::StillAtIt::kKind) reply = receive_frame(socket_.get());
  if (!reply) {
    give_up(errno == EAGAIN ? Counter::daemon_frozen : Counter::no_daemon);
  } else if (reply->kind == protocol::Refusal::kKind) {
    give_up(Counter::daemon_mismatch);
    reply.reset();
  } else if (first) {
    set_patience(kPatienceMs);
  }
  return reply;
}

}  // namespace mlwrap
