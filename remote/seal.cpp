#include "remote/seal.h"

#include "base/digest.h"

namespace mlwrap::remote {
namespace {

constexpr std::string_view kMagic = "mlwrapr1";

std::string signature_for(std::string_view key, std::string_view label, std::string_view value) {
  return signature_of(key, {"value", name_for(key, label), value});
}

}  // namespace

std::string name_for(std::string_view key, std::string_view label) {
  return to_hex(signature_of(key, {kMagic, label}));
}

std::string seal(std::string_view key, std::string_view label, std::string_view value) {
  return std::string(kMagic).append(signature_for(key, label, value)).append(value);
}

std::optional<std::string_view> unseal(std::string_view key, std::string_view label,
                                       std::string_view sealed) {
  if (!sealed.starts_with(kMagic) || sealed.size() < kMagic.size() + kSignatureBytes)
    return std::nullopt;
  const std::string_view value = sealed.substr(kMagic.size() + kSignatureBytes);
  if (!same_signature(sealed.substr(kMagic.size(), kSignatureBytes),
                      signature_for(key, label, value)))
    return std::nullopt;
  return value;
}

}  // namespace mlwrap::remote
