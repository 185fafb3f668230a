#include "daemon/uploads.h"

#include <random>

#include "base/files.h"

namespace mlwrap {
namespace {

constexpr size_t kMostWaiting = 100'000;
constexpr size_t kMostUnderWay = 16;
// Each is tried so often, since one that the server refuses must not hold up the others for good.
constexpr uint64_t kMostTries = 5;

}  // namespace

Uploads::Uploads(RemoteLine& line, Counters& counters) : line_(line), counters_(counters) {
  std::random_device entropy;
  bookmark_.trail = std::uniform_int_distribution<uint64_t>()(entropy);
}

void Uploads::add(const std::string& label, const std::string& path, const std::string& partner) {
  if (waiting_.size() >= kMostWaiting) waiting_.pop_front();
  const std::string name(name_of(path));
  waiting_.push_back({remote::Task::upload, label, path, {name, "", bookmark_, partner}});
  if (partner.empty()) {
    page_.push_back({label, name});
    page_is_new_ = true;
  }
  if (page_.size() == remote::kStopsOnAPage) {
    add_page();
    page_.clear();
    ++bookmark_.page;
  }
  pump();
}

void Uploads::add_page() {
  if (std::exchange(page_is_new_, false))
    waiting_.push_back({remote::Task::put, bookmark_.label(), wire::encode(page_)});
}

void Uploads::tend(bool idle) {
  if (idle && waiting_.empty()) add_page();
  pump();
}

void Uploads::hurry() {
  add_page();
  hurried_ = true;
  deadline_ = Backoff::Clock::now() + line_.patience();
  pump();
}

bool Uploads::is_settled() const { return !hurried_ || Backoff::Clock::now() > deadline_; }

std::string Uploads::take_trouble() {
  return trouble_.empty() && !is_empty() ? "it did not answer in time"
                                         : std::exchange(trouble_, "");
}

void Uploads::pump() {
  const bool open = hurried_ || (line_.is_up() && backoff_.is_over());
  for (; open && !waiting_.empty() && under_way_ < kMostUnderWay; waiting_.pop_front()) {
    ++under_way_;
    line_.send(waiting_.front(), std::bind_front(&Uploads::on_receipt, this, waiting_.front()));
  }
  hurried_ &= under_way_ > 0;
}

// While an errand waits here, its id counts its failures.
void Uploads::on_receipt(remote::Errand errand, const remote::Receipt& receipt) {
  --under_way_;
  if (receipt.fate == remote::Fate::failed) {
    hurried_ = false;
    trouble_ = receipt.value;
    if (backoff_.is_over()) {
      counters_.add(Counter::remote_errors);
      backoff_.fail();
    }
    if (++errand.id < kMostTries) waiting_.push_back(std::move(errand));
    return;
  }
  if (receipt.fate == remote::Fate::done && errand.task == remote::Task::upload)
    counters_.add(Counter::uploads);
  if (receipt.fate == remote::Fate::rejected) {
    counters_.add(Counter::remote_errors);
    trouble_ = receipt.value;
  } else if (errand.id > 0) {
    trouble_.clear();
  }
  backoff_.succeed();
  line_.hear();
  deadline_ = Backoff::Clock::now() + line_.patience();
  pump();
}

}  // namespace mlwrap
