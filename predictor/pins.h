// A MODES folder: modes.json, NAME.hmod and default.hmod (docs/modes.md).
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/mode.h"
#include "predictor/names.h"

namespace mlwrap {

struct NamedMode {
  std::string name;
  Mode mode;
};

class Pins {
 public:
  static Result<Pins> read(const std::string& folder);

  // Every file in the folder that `read` may depend on, sorted.
  static Result<std::vector<std::string>> files_in(const std::string& folder);

  // Null if the function is not pinned.
  [[nodiscard]] const NamedMode* find(const std::string& source, const std::string& symbol) const;

  // For an exported folder, what the objects that it reproduces say in `.comment`.
  [[nodiscard]] const std::string& origin() const { return origin_; }

 private:
  Result<> read_index(const std::string& folder);

  std::vector<NamedMode> modes_;
  FunctionPatterns patterns_;
  std::optional<NamedMode> default_;
  std::string origin_;
};

struct PinnedGroup {
  NamedMode mode;
  std::vector<std::string> patterns;
};

// Refuses a folder that already holds modes, since people write them by hand.
Result<> write_pins(const std::string& folder, const std::vector<PinnedGroup>& groups,
                    const std::string& origin);

}  // namespace mlwrap
