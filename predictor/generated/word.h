// A kind, an attribute's name or its value, as a number that is the same in every tree and feature
// of this process. For one thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mlwrap {

enum class Word : uint32_t { none, last = UINT32_MAX };

// The empty text gives `none`.
Word word_for(std::string_view text);
const std::string& text_of(Word word);

}  // namespace mlwrap
