#include "remote/courier.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "base/frame.h"
#include "base/installation.h"
#include "base/process.h"

namespace mlwrap::remote {

Courier::Courier(const Address& address) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  socket_ = Descriptor(ends[0]);
  const Descriptor far(ends[1]);
  const timeval patience{0, 500'000};
  setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

  const std::string program = support_folder() + "/mlwrap-courier";
  process_ = start_child(program, {program}, far.get());
  send_bytes(socket_.get(), Frame::of(address).bytes());
}

Courier::~Courier() {
  dismiss();
  if (process_ != 0) waitpid(process_, nullptr, 0);
}

void Courier::dismiss() {
  shutdown(socket_.get(), SHUT_RDWR);
  if (process_ != 0) kill(process_, SIGKILL);
}

void Courier::send(const Errand& errand) {
  if (!send_bytes(socket_.get(), Frame::of(errand).bytes())) dismiss();
}

std::optional<Receipt> Courier::receive() const {
  return receive_frame(socket_.get()).value_or(Frame{}).as<Receipt>();
}

Result<std::vector<Receipt>> Courier::run(std::vector<Errand> errands) {
  // A server may trickle, and a network file system may hang.
  const timeval patience{120, 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  for (uint64_t id = 0; Errand& errand : errands) {
    errand.id = id++;
    send(errand);
  }
  std::vector<Receipt> receipts(errands.size());
  for (size_t i = 0; i < errands.size(); ++i) {
    auto receipt = receive();
    if (!receipt) return failure(errno == EAGAIN ? "it did not answer in time" : kGone);
    if (receipt->fate == Fate::failed ||
        (receipt->fate == Fate::rejected && !receipt->value.empty()))
      return failure(receipt->value);
    receipts.at(receipt->id) = std::move(*receipt);
  }
  return receipts;
}

}  // namespace mlwrap::remote
