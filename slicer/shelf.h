// What earlier units have left for later ones (docs/formats/shelf.md): the fingerprints of text
// that has compiled without a message, and records of headers. The daemon writes; wrappers map and
// read. Whatever is lost or damaged reads as absent.
#pragma once

#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "base/state_folder.h"
#include "slicer/hash.h"

namespace mlwrap::slicer {

struct Record {
  Hash key = 0;
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.key, self.bytes); }
};

class Shelf {
 public:
  explicit Shelf(const StateFolder& folder);
  Shelf(const Shelf&) = delete;
  Shelf& operator=(const Shelf&) = delete;
  ~Shelf();

  // Many at once, since each is a miss in the processor's cache.
  [[nodiscard]] std::vector<bool> are_vetted(std::span<const Hash> fingerprints) const;
  // Empty if there is none. Aligned to 8 bytes, and valid while the shelf lives.
  [[nodiscard]] std::string_view record(Hash key) const;

 private:
  std::span<char> vetted_;
  std::span<char> records_;
};

// For one writer at a time. `folder` is the open state folder.
void add_vetted(int folder, std::span<const Hash> fingerprints);
void add_records(int folder, std::span<const Record> records);
void clear_shelf(int folder);

}  // namespace mlwrap::slicer
