#include "base/digest.h"

#include <sodium.h>

namespace mlwrap {

std::string digest_of(std::string_view bytes) {
  // This only picks the processor's fastest code; the hash is right without it.
  [[maybe_unused]] static const int initialised = sodium_init();
  std::string digest(kDigestBytes, '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(digest.data()), digest.size(),
                     reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr,
                     0);
  return digest;
}

std::string to_hex(std::string_view bytes) {
  std::string hex(bytes.size() * 2, '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()),
                 bytes.size());
  return hex;
}

std::string short_id_of(std::string_view contents) {
  return to_hex(digest_of(contents)).substr(0, 12);
}

}  // namespace mlwrap
