#include "predictor/bisect.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/files.h"
#include "predictor/names.h"

namespace mlwrap {
namespace {

// A function that needs more steps back than this gets them all.
constexpr size_t kMostStepsEach = 6;
constexpr size_t kMostRounds = 40;

// One step that one function goes without.
struct Omission {
  Cure* function;
  Step step;
};

// Two units may each have a static function of the name.
std::string pattern_for(const std::string& source, const std::string& symbol) {
  const std::string here = real_path(".") + "/";
  std::string file = source.substr(source.starts_with(here) ? here.size() : 1);
  std::ranges::replace_if(
      file, [](char c) { return std::string_view("[*:\\ ").find(c) != std::string::npos; }, '?');
  return file + ":" + symbol;
}

class Bisection {
 public:
  Bisection(const Trial& plain, const Trial& suspect, std::optional<double> most_cost,
            const Experiment& experiment)
      : plain_(plain), most_cost_(most_cost), experiment_(experiment) {
    for (const CompileRecord& unit : suspect.units) {
      for (size_t i = 0; i < unit.decisions.size(); ++i) {
        const std::string& symbol = unit.facts.functions[i].symbol.name;
        const std::string pattern = pattern_for(unit.source, symbol);
        Mode& mode =
            functions_.try_emplace(pattern, Cure{unit.source, symbol, pattern, {}, kFullMode})
                .first->second.mode;
        // A source that is compiled twice can have only one pin, which lacks what either did.
        std::ranges::transform(mode.values, unit.applied_mode(i).values, mode.values.begin(),
                               std::ranges::min);
      }
    }
  }

  Result<std::vector<Cure>> run() {
    for (size_t round = 0; round < kMostRounds; ++round) {
      const std::vector<Omission> all = omissions([](const Cure&) { return true; });
      const auto trial = try_with(all);
      if (!trial) return failure(trial.error());
      if (trial->right && !too_slow(*trial)) return cures();
      const auto culprit = trial->right ? blame_for_cost(*trial) : blame_for_failure(all);
      if (!culprit) return failure(culprit.error());
      Cure& cure = *culprit->function;
      cure.steps.push_back(culprit->step);
      cure.mode[culprit->step.property] = culprit->step.level;
      if (cure.steps.size() == kMostStepsEach) cure.mode = kFullMode;
    }
    return failure("no few steps are to blame; record a profile, or use the policy `full`");
  }

 private:
  [[nodiscard]] bool too_slow(const Trial& trial) const {
    return most_cost_ && trial.total() > *most_cost_;
  }

  [[nodiscard]] std::vector<Cure> cures() const {
    std::vector<Cure> cures;
    for (const auto& [pattern, function] : functions_) {
      if (!function.steps.empty()) cures.push_back(function);
    }
    return cures;
  }

  // By function, and then from the last step to the first, so that any start of the list is valid.
  template <class Among>
  std::vector<Omission> omissions(Among among) {
    std::vector<Omission> list;
    for (auto& [pattern, function] : functions_) {
      if (!among(function)) continue;
      for (const Step& step : std::views::reverse(kSteps)) {
        if (!step.runs_in(function.mode)) list.push_back({&function, step});
      }
    }
    return list;
  }

  Result<Trial> try_with(std::span<const Omission> omitted) {
    Assignment assignment;
    for (const auto& [function, step] : omitted) {
      Mode& mode = assignment.pins.try_emplace(function->pattern, kFullMode).first->second;
      mode[step.property] = step.level - 1;
    }
    return experiment_(assignment);
  }

  // The omission with which a start of the list turns bad. The whole list is taken to be bad.
  template <class IsBad>
  Result<Omission> first_bad(std::span<const Omission> list, IsBad is_bad) {
    if (list.empty()) {
      return failure("it goes wrong with every pass too, so the runs do not repeat");
    }
    size_t good = 0;
    for (size_t bad = list.size(); bad - good > 1;) {
      const size_t middle = (good + bad) / 2;
      const auto trial = try_with(list.first(middle));
      if (!trial) return failure(trial.error());
      (is_bad(*trial) ? bad : good) = middle;
    }
    return list[good];
  }

  Result<Omission> blame_for_failure(std::span<const Omission> all) {
    return first_bad(all, [](const Trial& trial) { return !trial.right; });
  }

  // Many small losses may add up, so this looks for where half of the largest one comes in. That
  // lies in the function that lost most, unless the cost went to functions that lost no step.
  Result<Omission> blame_for_cost(const Trial& slow) {
    const auto excess_in = [&](const Trial& trial, const std::string& name) {
      return trial.cost_of(name) - plain_.cost_of(name);
    };
    const std::string name = std::ranges::max_element(slow.costs, {}, [&](const auto& entry) {
                               return excess_in(slow, entry.first);
                             })->first;
    auto list = omissions([&](const Cure& one) { return measured_name(one.symbol) == name; });
    if (list.empty()) list = omissions([](const Cure&) { return true; });
    return first_bad(list, [&](const Trial& trial) {
      return !trial.right || excess_in(trial, name) > excess_in(slow, name) / 2;
    });
  }

  const Trial& plain_;
  std::optional<double> most_cost_;
  const Experiment& experiment_;
  std::map<std::string, Cure> functions_;
};

}  // namespace

Result<std::vector<Cure>> bisect(const Trial& plain, const Trial& suspect,
                                 std::optional<double> most_cost, const Experiment& experiment) {
  return Bisection(plain, suspect, most_cost, experiment).run();
}

}  // namespace mlwrap
