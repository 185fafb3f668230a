#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mlwrap {

inline constexpr size_t kDigestBytes = 20;

// BLAKE2b, as `kDigestBytes` raw bytes.
std::string digest_of(std::string_view bytes);

// The same, without holding the file in memory. A relative path starts from the open folder.
// Nothing if the file cannot be read or is over the limit.
std::optional<std::string> digest_of_file(int folder, const char* path, size_t limit);

std::string to_hex(std::string_view bytes);

// Twelve hexadecimal digits that name a model or a profile in reports and objects.
std::string short_id_of(std::string_view contents);

}  // namespace mlwrap
