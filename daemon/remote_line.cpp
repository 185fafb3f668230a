#include "daemon/remote_line.h"

#include "base/files.h"

namespace mlwrap {

constexpr std::chrono::seconds kLongestStall(30);

void Backoff::fail() {
  using namespace std::chrono_literals;
  pause_ = std::clamp<Clock::duration>(2 * pause_, 1s, 60s);
  until_ = Clock::now() + pause_;
}

RemoteLine::RemoteLine(const remote::Address& address, Counters& counters, const Post& post,
                       std::string mark)
    : address_(address), counters_(counters), post_(post), mark_(std::move(mark)) {
  if (!file_exists(mark_)) return;
  up_ = false;
  timed_out_ = true;
  tend();
}

void RemoteLine::time_out() {
  timed_out_ = true;
  std::ignore = replace_file(mark_, "");
  take_down();
}

std::chrono::milliseconds RemoteLine::patience() const {
  return timed_out_ ? address_.wait() / 10 : kLongestStall;
}

// What is posted after the courier has gone is dropped, since the line may have gone too.
void RemoteLine::start_courier() {
  courier_ = std::make_shared<remote::Courier>(address_);
  listener_ = std::jthread([this, &courier = *courier_, alive = std::weak_ptr(courier_)] {
    while (auto receipt = courier.receive()) {
      post_([this, alive, receipt = std::move(*receipt)] {
        if (!alive.expired()) deliver(receipt);
      });
    }
    post_([this, alive] {
      if (!alive.expired()) lose_courier();
    });
  });
}

void RemoteLine::send(remote::Errand errand, Handler handler) {
  if (!courier_) start_courier();
  errand.id = ++last_id_;
  handlers_[errand.id] = std::move(handler);
  courier_->send(errand);
}

void RemoteLine::read(remote::Task task, const std::string& label, Handler handler) {
  const auto deadline = Backoff::Clock::now() + address_.wait();
  send({task, label},
       [this, deadline, handler = std::move(handler)](const remote::Receipt& receipt) {
         if (receipt.fate == remote::Fate::failed)
           Backoff::Clock::now() < deadline ? take_down() : time_out();
         if (receipt.fate == remote::Fate::rejected) counters_.add(Counter::remote_rejects);
         handler(receipt);
       });
}

void RemoteLine::deliver(const remote::Receipt& receipt) {
  if (auto handler = handlers_.extract(receipt.id)) handler.mapped()(receipt);
}

void RemoteLine::lose_courier() {
  const auto orphans = std::move(handlers_);
  close();
  for (const auto& [id, handler] : orphans) handler({remote::Fate::failed, remote::Courier::kGone});
}

void RemoteLine::close() {
  if (courier_) courier_->dismiss();
  listener_ = {};
  courier_.reset();
  handlers_.clear();
}

void RemoteLine::take_down() {
  if (!std::exchange(up_, false)) return;
  counters_.add(Counter::remote_errors);
  backoff_.fail();
}

void RemoteLine::tend() {
  if (up_ || !backoff_.is_over()) return;
  backoff_.fail();
  // The last probe is still out, so the courier is stuck.
  if (probing_) return lose_courier();
  probing_ = true;
  const auto deadline = Backoff::Clock::now() + address_.wait();
  send({remote::Task::get, "probe"}, [this, deadline](const remote::Receipt& receipt) {
    probing_ = false;
    up_ = receipt.fate != remote::Fate::failed && Backoff::Clock::now() < deadline;
    if (!up_) return;
    timed_out_ = false;
    unlink(mark_.c_str());
  });
}

}  // namespace mlwrap
