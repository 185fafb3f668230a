#include "integrations/xl/levels.h"

#include <format>
#include <ranges>

#include "base/text.h"

namespace mlwrap::xl {
namespace {

// Patterns of options, in lower case, under which every function keeps the unit's level.
// clang-format off
constexpr auto kAgainstLevels = std::to_array<const char*>({
    // The code is instrumented, follows a profile, or may have to fit.
    "-qcheck*", "-qflttrap*", "-qfunctrace*", "-qinitauto*", "-qpdf*", "-p", "-pg", "--coverage",
    "-fprofile-*", "-fsanitize*", "-ftrapv", "-qcompact", "-os", "-ofast",
    // Threads need -qhot.
    "-qsmp*", "-fopenmp", "-qoffload",
    // A message that a lower level loses would have been an error.
    "-qhalt*", "-werror*",
    // Our options would show in the object, or be dropped.
    "-qsaveopt", "-qignprag*",
});
// clang-format on

// Below this, a callee is likely to be inlined.
constexpr uint32_t kFewStatements = 30;

// -O and -qoptimize alone mean 2, and there is no level 1.
std::optional<unsigned> level_in(const std::string& word) {
  const std::string name = lower_case(word.substr(0, word.find('=')));
  if (name == "-qnoopt" || name == "-qnooptimize") return 0;
  if (word == "-O" || (name.size() == word.size() && (name == "-qopt" || name == "-qoptimize")))
    return 2;
  if (word.starts_with("-O") || name == "-qopt" || name == "-qoptimize")
    return parse_number<unsigned>(word.substr(word.size() - 1)).value_or(0);
  return std::nullopt;
}

// Where there is no loop, the model leaves the loop optimiser on as it costs nothing.
bool wants_high_level(const Mode& mode, const Features& features) {
  return mode[Property::loops] != 0 && (features[Feature::loops] > 0 || mode[Property::dom] != 0);
}

// Level 0 costs far more than any mode does in GCC, so it takes more than the model's word.
unsigned level_for(const FunctionPlan& plan, const Features& features, GuardSet guards,
                   unsigned highest) {
  if ((guards & kKeepTheLevel) != 0 || wants_high_level(plan.mode, features)) return highest;
  return plan.mode == kTiers[index_of(Tier::bare)].mode && guards == 0 && !plan.guessed ? 0 : 2;
}

// The model judges a function as if it had not been inlined anywhere.
void raise_likely_inlined(const Survey& survey, const UnitPlan& plan,
                          std::vector<unsigned>& levels) {
  std::vector<std::vector<size_t>> inlined(levels.size());
  for (const auto& [caller, callee, frequency, depth] : survey.calls) {
    const FunctionFacts& facts = survey.facts.functions[callee];
    const bool likely = facts.features[Feature::statements] < kFewStatements ||
                        (facts.symbol.local && facts.features[Feature::callers] == 1);
    if (likely && plan.functions[callee].guessed) inlined[caller].push_back(callee);
  }
  auto pending = std::views::iota(size_t{0}, levels.size()) | std::ranges::to<std::vector>();
  while (!pending.empty()) {
    const size_t caller = pending.back();
    pending.pop_back();
    for (const size_t callee : inlined[caller]) {
      if (levels[callee] >= levels[caller]) continue;
      levels[callee] = levels[caller];
      pending.push_back(callee);
    }
  }
}

std::string name_for(const Mode& mode) { return std::string(tier_name_or(mode, "mode")); }

}  // namespace

std::optional<Optimisation> Optimisation::asked_by(const gcc::Compile& compile) {
  if (compile.language == gcc::Language::assembly || !compile.toolchain.empty() ||
      compile.source.ends_with(".i") || !environment_value("XLC_USR_CONFIG").empty())
    return std::nullopt;
  Optimisation asked;
  for (const auto& [effect, name, value, words] : compile.arguments) {
    const std::string word = lower_case(words[0]);
    const auto is_it = [&](const char* pattern) { return matches_pattern(pattern, word); };
    // Our header must be taken out of the dependency file again, so that must be found.
    const bool hides_dependencies =
        (effect == gcc::Effect::preprocessor && contains(value, "-M")) ||
        (effect == gcc::Effect::dependency_file && (value == "-" || value.starts_with("/dev/")));
    if (hides_dependencies ||
        (effect != gcc::Effect::output && std::ranges::any_of(kAgainstLevels, is_it)))
      return std::nullopt;
    asked.level = level_in(words[0]).value_or(asked.level);
    if (word.starts_with("-qhot")) asked.hot = true;
    if (word.starts_with("-qipa")) asked.ipa = true;
  }
  asked.hot |= asked.level >= 3;
  asked.ipa |= asked.level >= 4;
  return asked.level >= 2 ? std::optional(asked) : std::nullopt;
}

Levels Levels::choose(const Survey& survey, const UnitPlan& plan, const Optimisation& asked,
                      bool reads_modes) {
  std::vector<unsigned> levels;
  // One above the unit's stands for that, with -qhot and -qipa.
  for (const auto& [function, facts, guards] :
       std::views::zip(plan.functions, survey.facts.functions, survey.guards))
    levels.push_back(level_for(function, facts.features, guards, asked.level + 1));
  raise_likely_inlined(survey, plan, levels);

  Levels chosen;
  const auto needs_loops = [&](unsigned level) { return level > asked.level; };
  if (survey.complete && std::ranges::none_of(levels, needs_loops)) {
    if (asked.hot) chosen.options.emplace_back("-qnohot");
    if (asked.ipa) chosen.options.emplace_back("-qnoipa");
  }
  for (const auto& [facts, function, guards, level] :
       std::views::zip(survey.facts.functions, plan.functions, survey.guards, levels)) {
    const std::string& name = facts.symbol.name;
    if (level < asked.level)
      chosen.pragmas +=
          std::format("#pragma option_override({}, \"opt(level, {})\")\n", name, level);
    const Mode mode =
        (guards & kKeepTheLevel) != 0 ? kFullMode : with_guards(function.mode, guards);
    const bool has_a_mode = reads_modes && mode != kFullMode;
    if (has_a_mode) {
      if (!chosen.modes) chosen.modes.emplace().set_default(kFullMode);
      chosen.modes->add(name_for(mode), mode, name);
    }
    FunctionOutcome& outcome = chosen.outcome.functions.emplace_back();
    outcome.guards = guards;
    outcome.refused_a_pass = level < asked.level || has_a_mode || !chosen.options.empty();
  }
  return chosen;
}

}  // namespace mlwrap::xl
