// A compile as the cache sees it, whichever compiler it is for.
#pragma once

#include <array>
#include <string>

#include "base/process.h"
#include "base/table.h"
#include "cache/roots.h"

namespace mlwrap::cache {

// What is left out of the key, because most results do not depend on it. One that does is bound to
// the value that it was made with. Stored: append, and never renumber.
enum class Circumstance : uint8_t {
  folder,
  roots,
  debug_paths,
  macro_paths,
  output,
  dependency_file,
  terminal,
  count
};

struct Call {
  // The real path of the program.
  std::string compiler;
  // The compiler's name and arguments, less the names of outputs, and with the roots abstracted.
  Arguments words;
  std::string source;
  std::string working_folder;
  Roots roots;
  std::array<std::string, index_of(Circumstance::count)> circumstances;
  // "NAME=value" entries, each after a zero byte.
  std::string environment;

  std::string& operator[](Circumstance id) { return circumstances[index_of(id)]; }
  const std::string& operator[](Circumstance id) const { return circumstances[index_of(id)]; }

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
