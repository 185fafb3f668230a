#include "daemon/server.h"

#include <deque>
#include <future>
#include <utility>  // Asio's coroutine headers need it first.

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>

#include "daemon/conversation.h"
#include "daemon/retraining.h"

namespace mlwrap {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using Clock = std::chrono::steady_clock;
using asio::awaitable;
using asio::use_awaitable;

using namespace std::chrono_literals;

constexpr auto kTick = 500ms;
constexpr auto kGlance = 20ms;
constexpr size_t kMostPacking = 16;
// Retraining starts once so many functions have been labelled since it last did, and the daemon
// has had no client for this part of its idle time.
constexpr uint64_t kLabelsToRetrain = 100;
constexpr int kIdlePartsToRetrain = 5;

class Server {
 public:
  Server(const StateFolder& folder, std::chrono::seconds idle, bool stays)
      : folder_(folder), idle_(idle), stays_(stays), services_(folder) {
    unlink(socket_path_.c_str());  // A dead daemon's.
    acceptor_ = Local::acceptor(context_, Local::endpoint(socket_path_));
    socket_inode_ = stamp_of(socket_path_).value_or(Stamp{}).inode;
    clear_frozen_mark();
    services_.offload = std::bind_front(&Server::offload, this);
    services_.post = [this](std::function<void()> work) {
      asio::post(context_, [this, work = std::move(work)] {
        work();
        news_.cancel();
      });
    };
  }

  void run() {
    signals_.async_wait([this](auto&&...) { leave(); });
    asio::co_spawn(context_, accept(), asio::detached);
    asio::co_spawn(context_, keep_house(), asio::detached);
    context_.run();
    if (owns_socket()) unlink(socket_path_.c_str());
    packer_.join();
    while (!packing_.empty()) finish_oldest();
    for (const auto& [address, shared] : services_.remotes) shared->close();
  }

 private:
  struct Packing {
    std::future<std::string> result;
    std::function<void(const std::string&)> done;
  };

  // The one other thread finishes its work in order. If it falls behind, the clients wait.
  void offload(std::function<std::string()> work, std::function<void(const std::string&)> done) {
    if (packing_.size() >= kMostPacking) finish_oldest();
    std::packaged_task<std::string()> task(std::move(work));
    packing_.push_back({task.get_future(), std::move(done)});
    asio::post(packer_, [this, task = std::move(task)]() mutable {
      task();
      services_.post([this] {
        while (!packing_.empty() &&
               packing_.front().result.wait_for(0s) == std::future_status::ready)
          finish_oldest();
      });
    });
  }

  void finish_oldest() {
    packing_.front().done(packing_.front().result.get());
    packing_.pop_front();
  }

  // Returns when a remote has answered or a result is stored, or else shortly.
  awaitable<void> next_news() {
    if (news_.expiry() <= Clock::now()) news_.expires_after(kGlance);
    co_await news_.async_wait(asio::as_tuple(use_awaitable));
  }

  // Clients are served until the uploads are done.
  void leave() {
    if (std::exchange(leaving_, true)) return;
    asio::co_spawn(context_, stop_after_uploads(), asio::detached);
  }

  awaitable<void> stop_after_uploads() {
    for (const auto settled = services_.finish_uploads(); !settled();) co_await next_news();
    context_.stop();
  }

  awaitable<Frame> wait_for(const std::function<std::optional<Frame>()>* reply,
                            Local::socket* socket) {
    const std::string sign_of_life = Frame::of(protocol::StillAtIt{}).bytes();
    for (auto silent_since = Clock::now();;) {
      co_await next_news();
      if (auto frame = (*reply)()) co_return std::move(*frame);
      if (Clock::now() - silent_since < kTick) continue;
      co_await asio::async_write(*socket, asio::buffer(sign_of_life), use_awaitable);
      silent_since = Clock::now();
    }
  }

  awaitable<void> accept() {
    for (asio::steady_timer pause(context_);;) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple(use_awaitable));
      clear_frozen_mark();
      if (error) {  // Out of descriptors: let some clients finish.
        pause.expires_after(std::chrono::milliseconds(10));
        co_await pause.async_wait(use_awaitable);
      } else if (const auto client = protocol::own_users_process(socket.native_handle())) {
        ++services_.clients;
        asio::co_spawn(context_, converse(std::move(socket), *client),
                       [this](const std::exception_ptr&) { on_client_gone(); });
      }
    }
  }

  // Ends by an exception when the client hangs up.
  awaitable<void> converse(Local::socket socket, pid_t client) {
    Conversation conversation(services_, client);
    socket.non_blocking(true);
    for (;;) {
      FrameHeader header{};
      const auto [closed, count] =
          co_await asio::async_read(socket, asio::buffer(header), asio::as_tuple(use_awaitable));
      auto request = closed ? std::nullopt : Frame::announced_by(header);
      if (!request) co_return;
      co_await asio::async_read(socket, asio::buffer(request->body), use_awaitable);
      Conversation::Response response = conversation.respond(*request);
      if (response.later) response.reply = response.later();
      if (response.later && !response.reply)
        response.reply = co_await wait_for(&response.later, &socket);
      const std::string reply = response.reply ? response.reply->bytes() : "";
      // A short reply leaves at once, and no other client is served before the catching up.
      boost::system::error_code would_block;
      const size_t sent = reply.empty() ? 0 : socket.write_some(asio::buffer(reply), would_block);
      conversation.catch_up();
      if (sent < reply.size()) {
        co_await asio::async_write(socket, asio::buffer(reply) + sent, use_awaitable);
      }
      if (response.hang_up) co_return;
    }
  }

  void on_client_gone() {
    if (--services_.clients == 0 && services_.outdated) leave();
  }

  awaitable<void> keep_house() {
    for (asio::steady_timer timer(context_);;) {
      timer.expires_after(services_.trim_to ? 1ms : kTick);
      co_await timer.async_wait(use_awaitable);
      if (services_.trim_to && services_.store.trim(*services_.trim_to)) services_.trim_to.reset();
      services_.log.commit();
      services_.hit_log.commit();
      services_.store.commit();
      for (const auto& [address, shared] : services_.remotes) shared->tend(services_.clients == 0);
      if (services_.clients != 0) continue;
      std::erase_if(services_.remotes, [](const auto& one) {
        return one.second.use_count() == 1 && one.second->is_forgotten();
      });
      const auto unused = Clock::now() - services_.last_served;
      if (unused * kIdlePartsToRetrain >= idle_) retrain_if_due();
      if ((!retrainer_.is_running() && unused >= idle_ && !stays_) || !owns_socket()) leave();
    }
  }

  void retrain_if_due() {
    if (retrainer_.is_running() || services_.log.new_labels() < kLabelsToRetrain) return;
    services_.log.set_new_labels(0);
    retrainer_.start(folder_);
  }

  [[nodiscard]] bool owns_socket() const {
    const auto stamp = stamp_of(socket_path_);
    return stamp && stamp->inode == socket_inode_;
  }

  void clear_frozen_mark() const { unlinkat(folder_.descriptor(), StateFolder::kFrozenMark, 0); }

  const StateFolder& folder_;
  std::chrono::seconds idle_;
  bool stays_;
  bool leaving_ = false;
  std::string socket_path_ = folder_.short_path(StateFolder::kSocket);
  uint64_t socket_inode_ = 0;
  // Declared before the context, whose coroutines refer to it.
  Services services_;
  Retrainer retrainer_;
  asio::io_context context_{1};
  asio::signal_set signals_{context_, SIGTERM, SIGINT};
  Local::acceptor acceptor_{context_};
  asio::steady_timer news_{context_};
  std::deque<Packing> packing_;
  asio::thread_pool packer_{1};
};

}  // namespace

Result<> serve(const StateFolder& folder, std::chrono::seconds idle, bool stays,
               const std::function<void()>& on_listening) {
  try {
    Server server(folder, idle, stays);
    on_listening();
    server.run();
    return {};
  } catch (const boost::system::system_error& error) {
    return failure(error.what());
  }
}

}  // namespace mlwrap
