// Where entries lie. An entry's name is its key and then its variant, both in hexadecimal; the
// first two digits name its shard, which is a folder.
#pragma once

#include <string>
#include <vector>

namespace mlwrap::cache {

inline constexpr size_t kShards = 256;
inline constexpr size_t kKeyDigits = 40;
inline constexpr size_t kVariantDigits = 16;

// Starts the names of precompiled headers, which lie among the entries as GCC has written them.
inline constexpr std::string_view kPrecompiledMark = "0000000000000000";

// `identity` is all that sets the entry apart from others of its key.
std::string entry_name(const std::string& key, std::string_view identity);
bool is_entry_name(std::string_view text);
std::string shard_name(size_t shard);
size_t shard_of(const std::string& name);
std::string entry_path(const std::string& folder, const std::string& name);

// The names of its entries. `tidy` removes the drafts that a killed daemon has left.
std::vector<std::string> list_shard(const std::string& folder, size_t shard, bool tidy);

}  // namespace mlwrap::cache
