// Two checkouts name the same files by different absolute paths. The roots of a call are the
// outermost folders that its arguments name, and the cache knows a path by its root's number:
//
//   gcc -I/w/a -I/w/a/include -I/tmp/gen -c /w/a/db/x.c      roots /w/a and /tmp/gen
//   gcc -I<0>  -I<0>/include  -I<1>      -c <0>/db/x.c
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace mlwrap::cache {

struct Roots {
  // None lies in another. In the order in which the arguments first name them.
  std::vector<std::string> folders;

  // Takes the absolute ones among the folders, if make reads their names as they stand.
  static Roots outermost(const std::vector<std::string>& named);

  [[nodiscard]] std::optional<size_t> number_of(std::string_view path) const;
  [[nodiscard]] std::string abstract(const std::string& path) const;
  // Also for a word that has the path at its end.
  [[nodiscard]] std::string concrete(const std::string& path) const;
  bool operator==(const Roots&) const = default;
  static auto fields(auto& self) { return std::tie(self.folders); }
};

// Whether the path is the folder, or lies in it by the look of it.
bool lies_in(std::string_view path, std::string_view folder);

// Whether a dependency file has the name without any escape.
bool needs_no_quoting(std::string_view name);

}  // namespace mlwrap::cache
