#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mlwrap {

inline constexpr size_t kDigestBytes = 20;

// BLAKE2b, as `kDigestBytes` raw bytes.
std::string digest_of(std::string_view bytes);

// The same, without holding the file in memory; an ELF file goes through XXH3 first. A relative
// path starts from the open folder. Nothing if the file cannot be read or is over the limit.
// `look_at` gets any other file in pieces, which overlap by more than a line.
std::optional<std::string> digest_of_file(int folder, const char* path, size_t limit,
                                          const std::function<void(std::string_view)>& look_at);

inline constexpr size_t kSignatureBytes = 32;

// Keyed BLAKE2b of the parts, one after another. The secret may have any length.
std::string signature_of(std::string_view secret, std::initializer_list<std::string_view> parts);
// Takes equally long wherever they differ.
bool same_signature(std::string_view one, std::string_view other);

std::string to_hex(std::string_view bytes);

inline constexpr size_t kShortIdDigits = 12;

// Hexadecimal digits that name a model or a profile in reports and objects.
std::string short_id_of(std::string_view contents);
bool is_hex(std::string_view text, size_t digits);

}  // namespace mlwrap
