// One build and run of a project under chosen modes: what the search and the bisection learn from.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/compile_record.h"

namespace mlwrap {

struct Assignment {
  // By pattern.
  std::map<std::string, Mode> pins{};
  Mode rest = kFullMode;
  // Finding out what each step does to each function slows the build.
  bool watched = true;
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
  // `hot` holds things with a `name`.
  [[nodiscard]] double cost_outside(const auto& hot) const {
    double cost = total();
    for (const auto& function : hot) cost -= cost_of(function.name);
    return cost;
  }
  // The cost that has moved out of the hot functions, if it is beyond the tolerance; else 0.
  [[nodiscard]] double spill(const auto& hot, double usual_outside, double tolerance) const {
    const double moved = cost_outside(hot) - usual_outside;
    return moved > tolerance ? moved : 0;
  }
};

// One function of a trial.
struct Member {
  const CompileRecord* unit;
  size_t index;

  [[nodiscard]] const FunctionFacts& facts() const { return unit->facts.functions[index]; }
  [[nodiscard]] const FunctionOutcome& outcome() const { return unit->outcome.functions[index]; }
  // Whether it was compiled as the trial asked.
  [[nodiscard]] bool was_pinned() const {
    return unit->ending == Ending::compiled && unit->decisions[index].reason == Reason::pin;
  }
};

// By `measured_name`.
using Members = std::map<std::string, std::vector<Member>>;

Members members_by_name(const Trial& trial);

// Fails only if nothing can be learned from going on.
using Experiment = std::function<Result<Trial>(const Assignment&)>;

// Wrong output, or cost that moved out of the hot functions, does not say whose fault it is. Then
// `attempt` gives false, and each half of the batch is tried alone.
template <class T, class Attempt>
Result<> try_in_halves(std::span<T> batch, const Attempt& attempt) {
  const Result<bool> clear = attempt(batch);
  if (!clear || *clear) return clear.transform([](bool) {});
  const size_t half = batch.size() / 2;
  return try_in_halves(batch.first(half), attempt).and_then([&] {
    return try_in_halves(batch.subspan(half), attempt);
  });
}

inline constexpr const char* kWrongWithColdFunctionsBare =
    "the project goes wrong when its cold functions lose passes; "
    "`mlwrap tune --bisect` under MLWRAP_POLICY=fast finds the cause";

}  // namespace mlwrap
