// Turns the trace of a finished compile into what the daemon needs to store it.
#pragma once

#include <set>

#include "base/counters.h"
#include "cache/entry.h"
#include "cache/trace.h"

namespace mlwrap::cache {

struct Observation {
  InputKind kind = InputKind::contents;
  std::string name;
  // As the compiler saw it. All zero for what was absent, or is no file.
  Stamp stamp;

  static auto fields(auto& self) { return std::tie(self.kind, self.name, self.stamp); }
};

struct Harvest {
  std::vector<Observation> observations;
  std::vector<Dependence> depends_on;
  // Encoded, since the daemon only passes them on.
  std::string outputs;

  static auto fields(auto& self) {
    return std::tie(self.observations, self.depends_on, self.outputs);
  }
};

// What the compiler's own integration knows of the compile.
struct Leads {
  // Paths as the command has them.
  std::string program;
  std::set<Dependence> depends_on;
  // The absolute paths that __FILE__ and its kin stood for. Absent if that is not known.
  std::optional<Arguments> quoted_paths;
};

// Adds a dependence for each root that the text spells out.
void depend_on_roots_in(std::string_view text, const Roots& roots, std::set<Dependence>& found);

// Reads the outputs at once, before the build can change them. The error is why not to store.
std::expected<Harvest, Cause> harvest(std::vector<Event> events, const Finished& finished,
                                      const Call& call, const Destinations& destinations,
                                      Leads leads);

// For outputs that no compiler has just made. The events need hold only the preprocessor's inputs.
std::expected<Harvest, Cause> harvest(const std::vector<Event>& events, const Outputs& outputs,
                                      const Call& call, Leads leads);

}  // namespace mlwrap::cache
