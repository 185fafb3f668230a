// Chooses each function's mode. A pure function of the unit and the advice.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/policy.h"
#include "predictor/unit.h"

namespace mlwrap {

struct Model;
class Pins;
class Profile;

// Stored: append, and never renumber.
enum class Reason : uint8_t {
  policy,
  pin,
  attribute,
  profile_hot,
  inlines_hot,
  inlined_by_hot,
  profile_cold,
  model,
  new_function,
  remembered,
  sampled,
  unfamiliar,
  count
};

struct ReasonRow {
  Reason id;
  std::string_view name;
  std::string_view help;
};

#define MLWRAP_ROW(id, help) \
  ReasonRow { Reason::id, #id, help }
inline constexpr std::array kReasons{
    MLWRAP_ROW(policy, "policy"),
    MLWRAP_ROW(pin, "pinned"),
    MLWRAP_ROW(attribute, "attribute or pragma"),
    MLWRAP_ROW(profile_hot, "profile: hot"),
    MLWRAP_ROW(inlines_hot, "profile: inlines a hot function"),
    MLWRAP_ROW(inlined_by_hot, "profile: a hot function inlines it"),
    MLWRAP_ROW(profile_cold, "profile: cold"),
    MLWRAP_ROW(model, "model"),
    MLWRAP_ROW(new_function, "model, as it is new since the profile"),
    MLWRAP_ROW(remembered, "the unit needed a retry before"),
    MLWRAP_ROW(sampled, "drawn as a sample for retraining"),
    MLWRAP_ROW(unfamiliar, "unlike all that the model was trained on"),
};
#undef MLWRAP_ROW
static_assert(follows_its_enum(kReasons));

struct Decision {
  std::string mode_name = "full";
  // Before the guards, which only the plugin can check.
  Mode mode = kFullMode;
  Reason reason = Reason::policy;
  // The function's share of the profile's samples; negative if the profile does not say.
  float share = -1;
  bool watched = false;

  static auto fields(auto& self) {
    return std::tie(self.mode_name, self.mode, self.reason, self.share, self.watched);
  }
};

// When hot functions get the extras that the model chooses.
enum class ExtrasUse : uint8_t { never, if_confirmed, always };

struct Advice {
  Policy policy = Policy::full;
  std::shared_ptr<const Model> model;
  // Null if not set.
  std::shared_ptr<const Profile> profile;
  std::shared_ptr<const Pins> pins;
  // One function in so many is watched, and keeps every pass if the model was to choose; 0 for
  // none.
  uint32_t sample = 0;
  ExtrasUse extras = ExtrasUse::never;
};

// The name of a mode that the model put together, and that is none of the built-in ones.
inline constexpr std::string_view kLearnedModeName = "learned";

// Whether another model might have decided otherwise.
constexpr bool is_up_to_the_model(Reason reason) {
  return reason == Reason::model || reason == Reason::new_function ||
         reason == Reason::unfamiliar || reason == Reason::profile_cold ||
         reason == Reason::profile_hot || reason == Reason::inlines_hot;
}

// One decision for each function: pins first, then attributes, the profile and the model. In a link
// the source is empty, and stands for any.
std::vector<Decision> decide(const std::string& source, const UnitFacts& unit,
                             const Advice& advice);

// What the plugin is told.
UnitPlan plan_of(const std::vector<Decision>& decisions, std::string origin);

// What a tuned object says of itself, in `.comment`.
std::string origin_of(const std::vector<Decision>& decisions, const Advice& advice);

}  // namespace mlwrap
