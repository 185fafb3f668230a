// Zstandard, with a checksum.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mlwrap {

inline constexpr int kQuickCompression = 1;
// For what crosses a network.
inline constexpr int kTightCompression = 3;

std::string compress(std::string_view bytes, int level);

// Nothing if it is damaged, or would be larger than the limit.
std::optional<std::string> decompress(std::string_view frame, size_t limit);

}  // namespace mlwrap
