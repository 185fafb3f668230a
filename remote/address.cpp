#include "remote/address.h"

#include "base/text.h"

namespace mlwrap::remote {

Address Address::of(const Settings& settings) {
  if (settings.text(Setting::remote).empty()) return {};
  Address address{.url = settings.text(Setting::remote),
                  .key = settings.text(Setting::remote_key),
                  .token = settings.text(Setting::remote_token),
                  .certificates = settings.text(Setting::remote_ca),
                  .wait_ms = std::max(settings.number(Setting::remote_wait_ms), 1U),
                  .read_only = settings.enabled(Setting::remote_read_only)};
  for (const char* name : {"http_proxy", "https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"}) {
    if (const std::string value = environment_value(name); !value.empty())
      address.environment.push_back(std::string(name).append("=").append(value));
  }
  return address;
}

}  // namespace mlwrap::remote
