// What the slicer is told of a compile.
#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "slicer/hash.h"

namespace mlwrap::slicer {

struct Folder {
  std::string path;
  bool system = false;

  static auto fields(auto& self) { return std::tie(self.path, self.system); }
};

// The compiler's own word on how it preprocesses under a set of options.
struct CompilerFacts {
  // A #define line for each macro that it starts with.
  std::string predefined;
  // Those of `kBuiltins` that it has.
  std::vector<std::string> builtins;
  // The search path. `#include <...>` starts at `first_angled`.
  std::vector<Folder> folders;
  size_t first_angled = 0;
  // The name of the header that it reads unasked, if there is one.
  std::string preinclude;

  static auto fields(auto& self) {
    return std::tie(self.predefined, self.builtins, self.folders, self.first_angled,
                    self.preinclude);
  }
};

// The values of expressions such as `__has_attribute(cold)`, in order. Too few on failure.
using Oracle = std::function<std::vector<std::string>(const std::vector<std::string>& questions)>;

struct Request {
  std::string source;
  CompilerFacts facts;
  // A #define or #undef line for each -D and -U.
  std::string command_line;
  std::vector<std::string> forced_includes;
  // Equal only for one compiler with the same options, apart from -D, -U and the search path.
  Hash setup = 0;
  // The result tells where things stand in the source, and all about each type that it mentions.
  bool describes_source = false;
  bool strict_aliasing = true;
  // -Walloc-size and -Waddress-of-packed-member may be on.
  bool checks_allocations = false;
  bool checks_packed_members = true;
  // The compiler writes a dependency file, and so must open every header.
  bool lists_files = false;

  // No declaration counts as unused, so an equal key means equal bytes.
  bool needs_everything = false;
  // How a path is spelled in the key, and by __FILE__.
  std::function<std::string(const std::string&)> abstract_path;
  std::function<std::string(const std::string&)> quote_path;
  Oracle ask;
};

// Thrown inside the slicer at anything that it cannot vouch for. The unit is then compiled whole.
struct Unsupported {
  std::string what;
};

}  // namespace mlwrap::slicer
