#include "cache/layout.h"

#include <unistd.h>

#include "base/digest.h"
#include "base/files.h"

namespace mlwrap::cache {

std::string entry_name(const std::string& key, std::string_view identity) {
  return key + to_hex(digest_of(identity)).substr(0, kVariantDigits);
}

bool is_entry_name(std::string_view text) { return is_hex(text, kKeyDigits + kVariantDigits); }

std::string shard_name(size_t shard) { return to_hex(std::string(1, static_cast<char>(shard))); }

size_t shard_of(const std::string& name) {
  return strtoul(name.substr(0, 2).c_str(), nullptr, 16) % kShards;
}

std::string entry_path(const std::string& folder, const std::string& name) {
  return folder + "/" + name.substr(0, 2) + "/" + name;
}

std::vector<std::string> list_shard(const std::string& folder, size_t shard, bool tidy) {
  const std::string prefix = shard_name(shard);
  const std::string path = folder + "/" + prefix + "/";
  std::vector<std::string> names = names_in_folder(path).value_or(std::vector<std::string>());
  std::erase_if(names, [&](const std::string& name) {
    if (tidy && name.starts_with(kDraftPrefix)) unlink((path + name).c_str());
    return !is_entry_name(name) || !name.starts_with(prefix);
  });
  return names;
}

}  // namespace mlwrap::cache
