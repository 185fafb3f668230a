// redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with pipelined commands.
#include <hiredis/hiredis.h>

#include <ranges>

#include "base/text.h"
#include "remote/courier/store.h"
#include "remote/courier/url.h"

namespace mlwrap::remote {
namespace {

using Words = std::vector<std::string_view>;

class RedisStore : public Store {
 public:
  explicit RedisStore(const Address& address) : address_(address) {}

  Result<> get(std::span<Item> items) override { return exchange(items, false); }
  Result<> put(std::span<Item> items) override { return exchange(items, true); }

 private:
  // A server closes connections that are idle, so an old one gets a second try.
  Result<> exchange(std::span<Item> items, bool writing) {
    const bool reused = context_ != nullptr;
    auto done =
        (reused ? Result<>() : connect()).and_then([&] { return pipeline(items, writing); });
    if (done) return done;
    const bool closed = reused && context_->err != 0 && !timed_out_;
    context_.reset();
    return closed ? exchange(items, writing) : done;
  }

  Result<> pipeline(std::span<Item> items, bool writing) {
    static const std::string last_byte = std::to_string(kMostValueBytes);
    for (const Item& item : items) {
      const std::string key = "mlwrap:" + item.name;
      append(writing ? Words{"SET", key, item.bytes} : Words{"GETRANGE", key, "0", last_byte});
    }
    for (Item& item : items) {
      auto bytes = reply();
      if (!bytes) return failure(bytes.error());
      if (!writing) item.bytes = std::move(*bytes);
    }
    return {};
  }

  Result<> connect() {
    const Url url(address_.url);
    std::string host = url[CURLUPART_HOST];
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    const timeval wait{address_.wait_ms / 1000, address_.wait_ms % 1000 * 1000L};
    constexpr int kUsualPort = 6379;
    context_.reset(redisConnectWithTimeout(
        host.c_str(), parse_number<int>(url[CURLUPART_PORT]).value_or(kUsualPort), wait));
    if (context_ == nullptr) return failure("out of memory");
    if (context_->err != 0) return failure(context_->errstr);
    redisSetTimeout(context_.get(), wait);

    std::string user = url[CURLUPART_USER];
    std::string password = url[CURLUPART_PASSWORD];
    if (password.empty()) password = address_.token;
    if (password.empty()) std::swap(user, password);  // As redis-cli and ccache read it.
    if (!password.empty()) {
      append(user.empty() ? Words{"AUTH", password} : Words{"AUTH", user, password});
      // The server's own words might repeat the password.
      if (const auto accepted = reply(); !accepted)
        return failure(context_->err != 0 ? accepted.error() : "the password was refused");
    }
    std::string database = url[CURLUPART_PATH];
    std::erase(database, '/');
    if (database.empty()) return {};
    append({"SELECT", database});
    return reply().transform([](const std::string&) {});
  }

  void append(const Words& words) {
    auto starts = words | std::views::transform([](auto word) { return word.data(); }) |
                  std::ranges::to<std::vector>();
    const auto sizes =
        words | std::views::transform(std::ranges::size) | std::ranges::to<std::vector>();
    redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), starts.data(),
                           sizes.data());
  }

  Result<std::string> reply() {
    void* raw = nullptr;
    errno = 0;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK) {
      timed_out_ = errno == EAGAIN;
      return failure(timed_out_ ? "it did not answer in time" : context_->errstr);
    }
    const std::unique_ptr<redisReply, void (*)(void*)> answer(static_cast<redisReply*>(raw),
                                                              freeReplyObject);
    std::string text = answer->str != nullptr ? std::string(answer->str, answer->len) : "";
    if (answer->type == REDIS_REPLY_ERROR) return failure("it says " + mlwrap::quoted(text));
    return text;
  }

  const Address& address_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_{nullptr, redisFree};
  bool timed_out_ = false;
};

}  // namespace

std::unique_ptr<Store> redis_store(const Address& address) {
  return std::make_unique<RedisStore>(address);
}

}  // namespace mlwrap::remote
