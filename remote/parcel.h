// Cache entries as a remote holds them (docs/formats/remote.md). A remote can only get and put
// values, so all entries of one key lie under one label: the newest whole, and of the others only
// the conditions. The rest of each of those lies under the entry's own name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/entry.h"

namespace mlwrap::remote {

// A trail lists what one daemon has uploaded, in order, and so foretells what another build of the
// same code will ask for. It is stored in pages.
struct Bookmark {
  uint64_t trail = 0;
  uint32_t page = 0;

  [[nodiscard]] std::string label() const;
  auto operator<=>(const Bookmark&) const = default;
  static auto fields(auto& self) { return std::tie(self.trail, self.page); }
};

inline constexpr size_t kStopsOnAPage = 32;

struct Stop {
  std::string label;
  std::string entry;

  static auto fields(auto& self) { return std::tie(self.label, self.entry); }
};

struct Copy {
  std::string name{};
  std::string file{};
  Bookmark bookmark{};
  // For the entry of a slice: the label under which the result that it links to was uploaded.
  std::string partner{};

  [[nodiscard]] std::optional<cache::Conditions> conditions() const;
  // These two are for a whole file.
  [[nodiscard]] std::optional<cache::SliceLink> link() const;
  // Whether it is intact, and a hit on it would write only files that the call itself names.
  [[nodiscard]] bool is_safe() const;

  static auto fields(auto& self) {
    return std::tie(self.name, self.file, self.bookmark, self.partner);
  }
};

// Newest first.
using Parcel = std::vector<Copy>;

inline constexpr size_t kMostCopies = 8;

// Nothing unless its first copy is safe, and all have proper names and a modest size.
std::optional<Parcel> open_parcel(std::string_view bytes);

// Puts the copy in front.
void add_copy(Parcel& parcel, Copy copy);

}  // namespace mlwrap::remote
