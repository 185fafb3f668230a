// How a value is named and signed on a remote (docs/formats/remote.md). With no shared key, the
// signature is a checksum.
#pragma once

#include <optional>
#include <string>

namespace mlwrap::remote {

// Those with other keys use other names, and so never replace each other's values.
std::string name_for(std::string_view key, std::string_view label);

std::string seal(std::string_view key, std::string_view label, std::string_view value);

// Nothing unless it was sealed with this key for this label.
std::optional<std::string_view> unseal(std::string_view key, std::string_view label,
                                       std::string_view sealed);

}  // namespace mlwrap::remote
