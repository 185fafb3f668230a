// A compile as the cache sees it, whichever compiler it is for.
#pragma once

#include <array>
#include <string>

#include "base/process.h"
#include "base/table.h"
#include "base/text.h"
#include "cache/roots.h"

namespace mlwrap::cache {

// What is left out of the key, because most results do not depend on it. One that does is bound to
// the value that it was made with. The first that differs is blamed for a miss. Stored: append, and
// never renumber.
enum class Circumstance : uint8_t {
  debug_paths,
  macro_paths,
  folder,
  roots,
  output,
  dependency_file,
  terminal,
  count
};

struct Dependence {
  static constexpr uint8_t kWhole = UINT8_MAX;

  Circumstance circumstance = Circumstance::folder;
  // `roots` and `macro_paths` have a part for each root, and a result may depend on one alone.
  uint8_t root = kWhole;

  auto operator<=>(const Dependence&) const = default;
  static auto fields(auto& self) { return std::tie(self.circumstance, self.root); }
};

struct Call {
  // The real path of the program.
  std::string compiler;
  // The compiler's name and arguments, less the names of outputs, and with the roots abstracted.
  Arguments words;
  std::string source;
  std::string working_folder;
  Roots roots;
  // A zero byte ends each root's part.
  std::array<std::string, index_of(Circumstance::count)> circumstances;
  // "NAME=value" entries, each after a zero byte.
  std::string environment;

  std::string& operator[](Circumstance id) { return circumstances[index_of(id)]; }
  const std::string& operator[](Circumstance id) const { return circumstances[index_of(id)]; }

  [[nodiscard]] std::string_view value_of(Dependence dependence) const {
    const std::string& whole = (*this)[dependence.circumstance];
    if (dependence.root == Dependence::kWhole) return whole;
    const auto parts = split(whole, '\0');
    return dependence.root < parts.size() ? parts[dependence.root] : "";
  }

  // "=value", or nothing if it is not set.
  [[nodiscard]] std::string_view variable(const std::string& name) const {
    const size_t entry = environment.find('\0' + name + '=');
    return entry == std::string::npos ? "" : &environment[entry + 1 + name.size()];
  }

  static auto fields(auto& self) {
    return std::tie(self.compiler, self.words, self.source, self.working_folder, self.roots,
                    self.circumstances, self.environment);
  }
};

// Where this call wants its results. Only the wrapper needs to know.
struct Destinations {
  std::string output;
  // The compiler removes an old output, and so does not write through a link.
  bool output_is_replaced = false;
  // Empty if there is none, or if it is not known for sure.
  std::string dependency_file;
  std::string dependency_target;
};

}  // namespace mlwrap::cache
