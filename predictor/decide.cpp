#include "predictor/decide.h"

#include <algorithm>
#include <random>
#include <unordered_set>

#include "base/digest.h"
#include "base/wire.h"
#include "predictor/model.h"
#include "predictor/pins.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

Decision choose(const Mode& mode, Reason reason) {
  return {.mode_name = std::string(tier_name_or(mode, kLearnedModeName)),
          .mode = mode,
          .reason = reason};
}

Decision choose(Tier tier, Reason reason) { return choose(kTiers[index_of(tier)].mode, reason); }

// An edit to the unit's code draws other functions, so that all get their turn in time.
uint64_t seed_of(const UnitFacts& unit) {
  std::string contents;
  for (const FunctionFacts& function : unit.functions) {
    contents += wire::encode(function.symbol, function.features);
  }
  uint64_t seed = 0;
  for (const unsigned char byte : digest_of(contents)) seed = (seed << 8) | byte;
  return seed;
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

  [[nodiscard]] Decision decide(const FunctionFacts& function, bool drawn) const {
    const auto heat =
        advice_.profile ? advice_.profile->find(source_, function.symbol) : std::nullopt;
    Decision decision = by_precedence(function, heat);
    if (drawn && is_up_to_the_model(decision.reason))
      decision = choose(Tier::full, Reason::sampled);
    if (is_known_to_be_hot(function, decision)) leave_extras_to_the_model(decision.mode.extras);
    decision.watched = drawn;
    if (heat && !advice_.profile->is_name_list()) decision.share = heat->share;
    return decision;
  }

 private:
  // The choosers have learned from code that had every pass.
  static bool is_known_to_be_hot(const FunctionFacts& function, const Decision& decision) {
    if (decision.reason == Reason::attribute) return function.attribute == Attribute::hot;
    return (decision.reason == Reason::profile_hot || decision.reason == Reason::inlines_hot) &&
           decision.mode == kFullMode;
  }

  void leave_extras_to_the_model(Extras& extras) const {
    const auto is_used = [&](Space space) {
      const Chooser& chooser = advice_.model->choosers[index_of(space)];
      return chooser.ever_chooses() &&
             (advice_.extras == ExtrasUse::always ||
              (advice_.extras == ExtrasUse::if_confirmed && chooser.confirmed));
    };
    extras.learned_factors = is_used(Space::unrolling);
    extras.learned_order = is_used(Space::phase_order);
  }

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
    if (!advice_.profile) return predicted(function, Reason::model);
    const Tier own = heat.value_or(Profile::Heat{}).tier;
    if (own != Tier::full && inlined_by_hot_.contains(function.symbol.name)) {
      return choose(Tier::full, Reason::inlined_by_hot);
    }
    const Tier tier = std::max(own, inherited_tier(function));
    // Another workload may be busy where the profile's was not, so the model sets a floor.
    Decision floor = predicted(function, heat ? Reason::profile_cold : Reason::new_function);
    if (tier == Tier::bare) return floor;
    return choose(floor.mode |= kTiers[index_of(tier)].mode,
                  tier == own ? Reason::profile_hot : Reason::inlines_hot);
  }

  [[nodiscard]] Tier profiled_tier(const Symbol& symbol) const {
    return advice_.profile->find(source_, symbol).value_or(Profile::Heat{}).tier;
  }

  [[nodiscard]] Decision predicted(const FunctionFacts& function, Reason reason) const {
    const Model& model = *advice_.model;
    if (!model.scaling.covers(function.features)) return choose(Tier::full, Reason::unfamiliar);
    const double worth =
        reason == Reason::profile_cold ? model.unseen_run_time_worth : model.run_time_worth;
    return choose(model.mode_for(function.features, worth), reason);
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
  std::mt19937_64 lots(advice.sample != 0 ? seed_of(unit) : 0);
  for (const FunctionFacts& function : unit.functions) {
    const bool drawn = advice.sample != 0 && lots() % advice.sample == 0;
    decisions.push_back(decider.decide(function, drawn));
  }
  return decisions;
}

UnitPlan plan_of(const std::vector<Decision>& decisions, std::string origin) {
  UnitPlan plan{.functions = {}, .origin = std::move(origin)};
  for (const Decision& decision : decisions) {
    const Reason reason = decision.reason;
    plan.functions.push_back(
        {.mode = reason == Reason::remembered ? kFullMode : decision.mode,
         .watched = decision.watched,
         .guessed = reason == Reason::model || reason == Reason::new_function});
  }
  return plan;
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
