// Remembers the digest of each file by its stamp, for all units.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "base/stamp.h"

namespace mlwrap::cache {

// Follows the digest of a file that may have `#pragma GCC dependency`.
inline constexpr char kComparesTimesMark = '<';

class FileHashes {
 public:
  // Keeps the digests of large files, such as the compiler, from one daemon to the next.
  struct Shelf {
    std::function<std::string(uint16_t slot)> get;
    std::function<void(uint16_t slot, const std::string& value)> put;
  };

  explicit FileHashes(Shelf shelf) : shelf_(std::move(shelf)) {}

  // `stamp` is the file's, taken just now. A relative path starts from the open folder. Empty if
  // the file cannot be read, is too large, or changes meanwhile.
  std::string digest(int folder, const char* path, const Stamp& stamp);

 private:
  struct Known {
    Stamp stamp;
    std::string digest;

    static auto fields(auto& self) { return std::tie(self.stamp, self.digest); }
  };

  Shelf shelf_;
  std::unordered_map<uint64_t, Known> known_;
};

}  // namespace mlwrap::cache
