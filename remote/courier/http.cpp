// GET and PUT of URL/NAME, several at a time.
#include <curl/curl.h>

#include <deque>
#include <format>

#include "base/installation.h"
#include "remote/courier/store.h"

namespace mlwrap::remote {
namespace {

constexpr long kMostConnections = 8;
constexpr long kLeastBytesASecond = 1024;
constexpr long kNotFound = 404;
constexpr long kTooLarge = 413;

class Transfer {
 public:
  Transfer(CURLM* multi, const Address& address, Item& item, bool writing)
      : multi_(multi), item_(item), writing_(writing) {
    const size_t query = std::min(address.url.find('?'), address.url.size());
    std::string url = address.url.substr(0, query);
    if (!url.ends_with('/')) url += '/';
    set(CURLOPT_URL, (url + item.name + address.url.substr(query)).c_str());
    set(CURLOPT_USERAGENT, std::format("mlwrap/{}", kVersion).c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PIPEWAIT, address.url.starts_with("https:") ? 1L : 0L);
    // A TLS handshake takes several round trips.
    set(CURLOPT_CONNECTTIMEOUT_MS, 2L * address.wait_ms);
    set(CURLOPT_LOW_SPEED_LIMIT, kLeastBytesASecond);
    set(CURLOPT_LOW_SPEED_TIME, (address.wait_ms + 999L) / 1000);
    if (!address.certificates.empty()) {
      set(CURLOPT_CAINFO, address.certificates.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (!address.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, address.token.c_str());
    }
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_bytes);
    if (writing) {
      // Waiting for "100 Continue" would cost a round trip.
      static curl_slist* const headers = curl_slist_append(
          curl_slist_append(nullptr, "Expect:"), "Content-Type: application/octet-stream");
      set(CURLOPT_HTTPHEADER, headers);
      set(CURLOPT_CUSTOMREQUEST, "PUT");
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(item.bytes.size()));
      set(CURLOPT_POSTFIELDS, item.bytes.data());
    }
    curl_multi_add_handle(multi_, easy_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl_multi_remove_handle(multi_, easy_);
    curl_easy_cleanup(easy_);
  }

  Result<> conclude(CURLcode code) {
    long status = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    if (code != CURLE_OK && body_.size() <= kMostValueBytes && status != kTooLarge)
      return failure(curl_easy_strerror(code));
    if (!writing_ && status == kNotFound) return {};
    item_.refused = writing_ && status == kTooLarge;
    if (item_.refused) return {};
    if (status / 100 != 2)
      return failure(std::format("it answers {} with HTTP {}", writing_ ? "PUT" : "GET", status));
    if (!writing_) item_.bytes = std::move(body_);
    return {};
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(easy_, option, value); }

  static size_t on_bytes(char* bytes, size_t /*one*/, size_t count, void* self) {
    std::string& body = static_cast<Transfer*>(self)->body_;
    return body.append(bytes, count).size() <= kMostValueBytes ? count : 0;
  }

  CURLM* multi_;
  CURL* easy_ = curl_easy_init();
  Item& item_;
  bool writing_;
  std::string body_;
};

class HttpStore : public Store {
 public:
  explicit HttpStore(const Address& address) : address_(address) {
    curl_multi_setopt(multi_.get(), CURLMOPT_MAX_HOST_CONNECTIONS, kMostConnections);
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kMostConnections);
  }

  Result<> get(std::span<Item> items) override { return transfer(items, false); }
  Result<> put(std::span<Item> items) override { return transfer(items, true); }

 private:
  Result<> transfer(std::span<Item> items, bool writing) {
    std::deque<Transfer> transfers;
    for (Item& item : items) transfers.emplace_back(multi_.get(), address_, item, writing);
    for (int running = 1; running > 0;) {
      const CURLMcode trouble = curl_multi_perform(multi_.get(), &running);
      if (trouble != CURLM_OK) return failure(curl_multi_strerror(trouble));
      for (int left = 0; const CURLMsg* ended = curl_multi_info_read(multi_.get(), &left);) {
        Transfer* one = nullptr;
        curl_easy_getinfo(ended->easy_handle, CURLINFO_PRIVATE, &one);
        if (auto done = one->conclude(ended->data.result); !done) return done;
      }
      if (running > 0) curl_multi_poll(multi_.get(), nullptr, 0, 100, nullptr);
    }
    return {};
  }

  const Address& address_;
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi_{curl_multi_init(), curl_multi_cleanup};
};

}  // namespace

std::unique_ptr<Store> http_store(const Address& address) {
  return std::make_unique<HttpStore>(address);
}

}  // namespace mlwrap::remote
