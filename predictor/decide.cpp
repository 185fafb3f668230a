#include "predictor/decide.h"

#include <algorithm>
#include <unordered_set>

#include "predictor/model.h"
#include "predictor/pins.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

Decision choose(Tier tier, Reason reason) {
  const TierRow& row = kTiers[index_of(tier)];
  return {.mode_name = std::string(row.name), .mode = row.mode, .reason = reason};
}

class Decider {
 public:
  Decider(const std::string& source, const UnitFacts& unit, const Advice& advice)
      : source_(source), advice_(advice) {
    if (!advice.profile) return;
    for (const FunctionFacts& function : unit.functions) {
      standalone_.insert(without_clone_suffix(function.symbol.name));
      if (profiled_tier(function.symbol) != Tier::full) continue;
      for (const Symbol& inlined : function.inlined) inlined_by_hot_.insert(inlined.name);
    }
  }

  [[nodiscard]] Decision decide(const FunctionFacts& function) const {
    const auto heat =
        advice_.profile ? advice_.profile->find(source_, function.symbol) : std::nullopt;
    Decision decision = by_precedence(function, heat);
    if (heat && !advice_.profile->is_name_list()) decision.share = heat->share;
    return decision;
  }

 private:
  [[nodiscard]] Decision by_precedence(const FunctionFacts& function,
                                       const std::optional<Profile::Heat>& heat) const {
    if (!may_skip_passes(advice_.policy)) return choose(Tier::full, Reason::policy);
    if (advice_.pins) {
      if (const NamedMode* pin = advice_.pins->find(source_, function.symbol.name)) {
        return {.mode_name = pin->name, .mode = pin->mode, .reason = Reason::pin};
      }
    }
    if (function.attribute != Attribute::none) {
      return choose(function.attribute == Attribute::cold ? Tier::bare : Tier::full,
                    Reason::attribute);
    }
    if (advice_.policy == Policy::fast) return choose(Tier::bare, Reason::policy);
    const Model& model = *advice_.model;
    if (!advice_.profile)
      return choose(predicted_tier(function, model.run_time_worth), Reason::model);
    const Tier sampled = heat.value_or(Profile::Heat{}).tier;
    if (sampled != Tier::full && inlined_by_hot_.contains(function.symbol.name)) {
      return choose(Tier::full, Reason::inlined_by_hot);
    }
    // Another workload may be busy where the profile's was not, so the model sets a floor.
    Tier tier = predicted_tier(function, heat ? model.unseen_run_time_worth : model.run_time_worth);
    Reason reason = heat ? Reason::profile_cold : Reason::new_function;
    if (sampled != Tier::bare && sampled >= tier) {
      tier = sampled;
      reason = Reason::profile_hot;
    }
    const Tier inherited = inherited_tier(function);
    return inherited > tier ? choose(inherited, Reason::inlines_hot) : choose(tier, reason);
  }

  [[nodiscard]] Tier profiled_tier(const Symbol& symbol) const {
    return advice_.profile->find(source_, symbol).value_or(Profile::Heat{}).tier;
  }

  [[nodiscard]] Tier predicted_tier(const FunctionFacts& function, double run_time_worth) const {
    return best_tier(function.features, advice_.model->expected_share(function.features),
                     run_time_worth);
  }

  // Hot code that stood alone when it was profiled may since have been inlined. If it still stands
  // alone too, its samples were its own; a list of names cannot tell.
  [[nodiscard]] Tier inherited_tier(const FunctionFacts& function) const {
    Tier tier = Tier::bare;
    for (const Symbol& inlined : function.inlined) {
      const bool moved = inlined.local && !standalone_.contains(without_clone_suffix(inlined.name));
      if (moved || advice_.profile->is_name_list()) tier = std::max(tier, profiled_tier(inlined));
    }
    return tier;
  }

  const std::string& source_;
  const Advice& advice_;
  std::unordered_set<std::string_view> standalone_;
  std::unordered_set<std::string_view> inlined_by_hot_;
};

}  // namespace

std::vector<Decision> decide(const std::string& source, const UnitFacts& unit,
                             const Advice& advice) {
  const Decider decider(source, unit, advice);
  std::vector<Decision> decisions;
  decisions.reserve(unit.functions.size());
  for (const FunctionFacts& function : unit.functions)
    decisions.push_back(decider.decide(function));
  return decisions;
}

std::string origin_of(const std::vector<Decision>& decisions, const Advice& advice) {
  const auto pinned = [](const Decision& decision) { return decision.reason == Reason::pin; };
  if (advice.pins && !advice.pins->origin().empty() && std::ranges::all_of(decisions, pinned)) {
    return advice.pins->origin();
  }
  return "mlwrap policy=" + std::string(kPolicies[index_of(advice.policy)].name) +
         " model=" + advice.model->id +
         " profile=" + (advice.profile ? advice.profile->id() : "none");
}

}  // namespace mlwrap
