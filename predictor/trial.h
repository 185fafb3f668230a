// One build and run of a project under chosen modes: what the search and the bisection learn from.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/compile_record.h"

namespace mlwrap {

struct Assignment {
  // By pattern.
  std::map<std::string, Mode> pins{};
  Mode rest = kFullMode;
};

// Instructions or samples, by `measured_name`.
using Costs = std::map<std::string, double>;

struct Trial {
  // It built, ran and gave the plain compiler's output. If not, there may be no costs.
  bool right = false;
  Costs costs;
  // The last compile of each unit.
  std::vector<CompileRecord> units;

  [[nodiscard]] double cost_of(const std::string& name) const {
    const auto found = costs.find(name);
    return found != costs.end() ? found->second : 0;
  }
  [[nodiscard]] double total() const {
    double sum = 0;
    for (const auto& [name, cost] : costs) sum += cost;
    return sum;
  }
};

// Fails only if nothing can be learned from going on.
using Experiment = std::function<Result<Trial>(const Assignment&)>;

}  // namespace mlwrap
