// The names by which people know a function, and the patterns with which they pick functions.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace mlwrap {

// "parse" for "parse.part.0", "parse.isra.0.cold" and so on.
std::string_view without_clone_suffix(std::string_view symbol);

// The name under which a function's run time is booked. The part that is split off as cold counts
// with the rest, and so do the aliases of a constructor or destructor.
std::string measured_name(std::string_view symbol);

// "ns::parse(char const*)" for a C++ symbol; any other stays as it is. Clone suffixes go.
std::string readable_name(std::string_view symbol);
// The same, with any clone suffix.
std::string display_name(std::string_view symbol);

// Patterns of the form `[FILE:]NAME`, where both may hold `*`, `?` and `[...]`.
// NAME matches the symbol, the function that it is a clone of, or its C++ name with or without
// the parameters. FILE matches the end of the source's path.
class FunctionPatterns {
 public:
  void add(std::string_view pattern, size_t value);

  // The value of the best match: a whole name beats a wildcard, one with a file beats one without,
  // and otherwise the first added wins.
  [[nodiscard]] std::optional<size_t> find(const std::string& source,
                                           const std::string& symbol) const;

 private:
  struct Entry {
    std::string file;
    std::string name;
    size_t value;
  };

  std::unordered_map<std::string, std::vector<Entry>> by_name_;
  std::vector<Entry> wildcards_;
};

}  // namespace mlwrap
