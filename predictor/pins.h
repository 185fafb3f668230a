// A MODES folder: modes.json, NAME.hmod and default.hmod (docs/modes.md).
#pragma once

#include <map>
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

// Gathers pins, to write them as a MODES folder.
class PinnedGroups {
 public:
  // Different modes that are given one name are told apart by a number.
  void add(const std::string& name, const Mode& mode, const std::string& pattern);
  void set_default(const Mode& mode) { default_ = mode; }

  // Refuses a folder that already holds modes, since people write them by hand.
  [[nodiscard]] Result<> write(const std::string& folder, const std::string& origin = "") const;
  // Writes a copy of the folder `base`, with these pins in front of its own. They replace the
  // groups whose names start as theirs do.
  [[nodiscard]] Result<> write_over(const std::string& base, const std::string& folder) const;

 private:
  struct Group {
    std::string name;
    std::vector<std::string> patterns;
  };

  std::map<std::string, std::map<Mode, Group>> groups_;
  std::optional<Mode> default_;
};

}  // namespace mlwrap
