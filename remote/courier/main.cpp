// mlwrap-courier: reads an address and then errands from the socket that is its stdin, and answers
// each there. Started by mlwrap, not by people.
#include <curl/curl.h>
#include <sys/resource.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <ranges>
#include <thread>

#include "base/frame.h"
#include "base/process.h"
#include "remote/courier/runner.h"

namespace mlwrap::remote {
namespace {

// However much a server sends. The sanitizer's shadow memory would count towards it.
#ifdef __SANITIZE_THREAD__
constexpr rlim_t kMostMemory = RLIM_INFINITY;
#else
constexpr rlim_t kMostMemory = rlim_t{2} << 30;
#endif
// Each thread's stack counts too, and would be as large as the caller's `ulimit -s`.
constexpr size_t kStackBytes = size_t{4} << 20;
constexpr size_t kLargestBatch = 16;
constexpr size_t kLookUpThreads = 4;

// Errands that do not hold up those of another lane. Each thread has its own connections, and takes
// all that has gathered as one batch. Another starts only when all are busy.
class Lane {
 public:
  Lane(const Address& address, size_t most_threads)
      : address_(address), spare_threads_(most_threads) {}

  void add(Errand errand) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(errand));
    if (idle_threads_ == 0 && spare_threads_ > 0) {
      --spare_threads_;
      ++idle_threads_;
      std::thread(&Lane::serve, this).detach();
    }
    news_.notify_one();
  }

 private:
  std::vector<Errand> next_batch() {
    std::unique_lock lock(mutex_);
    news_.wait(lock, [&] { return !waiting_.empty(); });
    --idle_threads_;
    std::vector<Errand> batch;
    for (; !waiting_.empty() && batch.size() < kLargestBatch; waiting_.pop_front())
      batch.push_back(std::move(waiting_.front()));
    return batch;
  }

  void serve() {
    static std::mutex answering;
    for (Runner runner(address_);;) {
      std::vector<Errand> batch = next_batch();
      auto receipts = runner.run(batch);
      if (!receipts) receipts = std::vector(batch.size(), Receipt{Fate::failed, receipts.error()});
      const std::scoped_lock lock(answering);
      ++idle_threads_;
      for (auto [errand, receipt] : std::views::zip(batch, *receipts)) {
        receipt.id = errand.id;
        send_bytes(STDIN_FILENO, Frame::of(receipt).bytes());
      }
    }
  }

  const Address& address_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::deque<Errand> waiting_;
  size_t spare_threads_;
  std::atomic<size_t> idle_threads_ = 0;
};

template <class Message>
std::optional<Message> next_message() {
  return receive_frame(STDIN_FILENO).value_or(Frame{}).as<Message>();
}

[[noreturn]] void courier_main() {
  auto address = next_message<Address>();
  if (!address) _exit(2);
  for (std::string& entry : address->environment) putenv(entry.data());
  signal(SIGPIPE, SIG_IGN);
  // A dump would hold the secrets.
  for (const auto& [resource, most] : {std::pair{RLIMIT_DATA, kMostMemory}, {RLIMIT_CORE, 0}}) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
  pthread_attr_t usual;
  pthread_attr_init(&usual);
  pthread_attr_setstacksize(&usual, kStackBytes);
  pthread_setattr_default_np(&usual);
  keep_heap();
  if (address->url.starts_with("http")) curl_global_init(CURL_GLOBAL_DEFAULT);
  Lane look_ups(*address, kLookUpThreads);
  Lane prefetches(*address, 2);
  Lane uploads(*address, 1);
  while (auto errand = next_message<Errand>()) {
    Lane& reads = errand->task == Task::prefetch ? prefetches : look_ups;
    (writes(errand->task) ? uploads : reads).add(std::move(*errand));
  }
  _exit(0);
}

}  // namespace
}  // namespace mlwrap::remote

int main() { mlwrap::remote::courier_main(); }
