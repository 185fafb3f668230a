#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

namespace mlwrap::remote {

class Url {
 public:
  explicit Url(const std::string& text)
      : valid_(curl_url_set(handle_.get(), CURLUPART_URL, text.c_str(),
                            CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE) == CURLUE_OK) {}

  [[nodiscard]] bool is_valid() const { return valid_; }

  // With its escapes undone. Empty if there is none.
  [[nodiscard]] std::string operator[](CURLUPart part) const {
    char* text = nullptr;
    curl_url_get(handle_.get(), part, &text, CURLU_URLDECODE);
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return text != nullptr ? text : "";
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> handle_{curl_url(), curl_url_cleanup};
  bool valid_;
};

}  // namespace mlwrap::remote
