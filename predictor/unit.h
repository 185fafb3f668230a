// What the compiler and the predictor tell each other about one translation unit.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "predictor/features.h"
#include "predictor/generated/code_tree.h"
#include "predictor/guards.h"
#include "predictor/steps.h"

namespace mlwrap {

// What the source says about a function: `options` is an `optimize` attribute or pragma.
// Stored: never renumber.
enum class Attribute : uint8_t { none, hot, cold, options, count };

struct Symbol {
  // As in the object: mangled, and with any clone suffix.
  std::string name;
  // Visible in this unit only, so another unit may have one of the same name.
  bool local = false;

  static auto fields(auto& self) { return std::tie(self.name, self.local); }
};

struct FunctionFacts {
  Symbol symbol;
  Attribute attribute = Attribute::none;
  std::vector<Symbol> inlined;
  Features features;

  static auto fields(auto& self) {
    return std::tie(self.symbol, self.attribute, self.inlined, self.features);
  }
};

// Sent once, when inlining is decided and no optional pass has run yet.
struct UnitFacts {
  static constexpr uint8_t kKind = 'f';
  std::vector<FunctionFacts> functions;

  static auto fields(auto& self) { return std::tie(self.functions); }
};

struct FunctionPlan {
  Mode mode = kFullMode;
  // Whether to find out what each step does to it, which takes a little time.
  bool watched = false;
  // Nothing but the model says that it can do with this mode.
  bool guessed = false;

  static auto fields(auto& self) { return std::tie(self.mode, self.watched, self.guessed); }
};

// The answer. With no functions, every pass runs.
struct UnitPlan {
  static constexpr uint8_t kKind = 'p';
  // One for each function, in the order of the facts.
  std::vector<FunctionPlan> functions;
  // Written to `.comment` if any pass is refused.
  std::string origin;
  // The daemon waives none. Tests do, to show what goes wrong without each.
  GuardSet waived_guards = 0;

  static auto fields(auto& self) {
    return std::tie(self.functions, self.origin, self.waived_guards);
  }
};

// Sent for each function and for its loops, if the wrapper wants them. It has no answer.
struct Trees {
  static constexpr uint8_t kKind = 't';
  std::vector<CodeTree> trees;

  static auto fields(auto& self) { return std::tie(self.trees); }
};

// Sent where a mode leaves extras to the model: a function's tree, or those of its loops.
struct Question {
  static constexpr uint8_t kKind = 'u';
  std::vector<CodeTree> trees;

  static auto fields(auto& self) { return std::tie(self.trees); }
};

struct Answer {
  static constexpr uint8_t kKind = 'a';
  Extras extras;

  static auto fields(auto& self) { return std::tie(self.extras); }
};

// What the passes of a step did to a function. Stored: never renumber.
enum class Effect : uint8_t { not_run, none, changed, count };

struct StepTrace {
  Effect effect = Effect::not_run;
  // The statements or instructions that its passes were given, summed over the passes. Unlike a
  // time, this is the same in every compile.
  uint32_t load = 0;

  static auto fields(auto& self) { return std::tie(self.effect, self.load); }
};

// An innermost loop, as the unroller left it.
struct LoopOutcome {
  uint32_t number = 0;
  uint32_t line = 0;
  uint8_t factor = 1;
  // Unless it runs a constant number of times, GCC rounds a factor down to a power of two.
  bool takes_any_factor = false;

  static auto fields(auto& self) {
    return std::tie(self.number, self.line, self.factor, self.takes_any_factor);
  }
};

struct FunctionOutcome {
  GuardSet guards = 0;
  // Or was given extras.
  bool refused_a_pass = false;
  // Time in the passes of each step, and in those that always run.
  PerStep<uint32_t> step_us{};
  uint32_t mandatory_us = 0;
  // For a watched function, one for each step.
  std::vector<StepTrace> traces;
  uint32_t mandatory_load = 0;
  // Those that the guards left it, with the model's answers.
  Extras extras;
  std::vector<LoopOutcome> loops;
  // By the wall, to make trees and have the model's answers. The steps' times include it.
  uint32_t asking_us = 0;

  // Whether it tells what every step does to the function.
  [[nodiscard]] bool is_labelled() const { return !refused_a_pass && traces.size() == kStepCount; }
  [[nodiscard]] uint64_t total_us() const {
    return std::accumulate(step_us.begin(), step_us.end(), uint64_t{mandatory_us});
  }
  static auto fields(auto& self) {
    return std::tie(self.guards, self.refused_a_pass, self.step_us, self.mandatory_us, self.traces,
                    self.mandatory_load, self.extras, self.loops, self.asking_us);
  }
};

// Sent when parsing ends, unless the plugin cannot tell.
struct QuotedPaths {
  static constexpr uint8_t kKind = 'q';
  // The absolute paths that __FILE__ and its kin stood for, before any prefix map.
  std::vector<std::string> paths;

  static auto fields(auto& self) { return std::tie(self.paths); }
};

// Sent in front of the outcome.
struct Remarks {
  static constexpr uint8_t kKind = 'r';
  // Why the leading includes must not be precompiled, if so.
  std::string against_prefix;
  // The compiler proper has given a warning or an error.
  bool diagnosed = false;

  static auto fields(auto& self) { return std::tie(self.against_prefix, self.diagnosed); }
};

// Sent when the compiler proper ends.
struct UnitOutcome {
  static constexpr uint8_t kKind = 'o';
  // In the order of the facts.
  std::vector<FunctionOutcome> functions;
  uint64_t front_end_us = 0;
  // From the end of parsing until inlining is decided.
  uint64_t early_passes_us = 0;

  [[nodiscard]] bool refused_a_pass() const {
    return std::ranges::any_of(functions, &FunctionOutcome::refused_a_pass);
  }
  static auto fields(auto& self) {
    return std::tie(self.functions, self.front_end_us, self.early_passes_us);
  }
};

}  // namespace mlwrap
