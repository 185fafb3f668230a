#include "daemon/cache_visit.h"

#include <unordered_set>

#include "base/digest.h"
#include "base/installation.h"
#include "base/wire.h"
#include "cache/causes.h"
#include "cache/confirm.h"
#include "predictor/model.h"
#include "predictor/names.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

using cache::Dependence;

// An object from an earlier model is still good, so only a pinned model is named.
// A later release may have more guards, so its tuned objects are its own.
std::string setup_of(const protocol::Begin& request, const Advice& advice) {
  std::string setup = "policy " + std::string(kPolicies[index_of(request.policy)].name);
  if (may_skip_passes(request.policy)) {
    setup += std::string(", mlwrap ") + kVersion + ", sample " + std::to_string(advice.sample) +

             (request.model.empty() ? "" : ", model " + advice.model->id);
  }
  return setup;
}

// Empty if the modes must be chosen again to compare them.
std::string tag_of(const protocol::Begin& request, const Advice& advice) {
  if (!may_skip_passes(request.policy)) return "-";
  if (advice.pins) return "";
  return request.extras + advice.model->choosers_id +
         (advice.profile ? advice.profile->id() + request.source : "");
}

// Whether two decisions on a function can differ by nothing but the model.
bool is_models_doing(Reason old, Reason now, bool same_profile) {
  if (same_profile) return is_up_to_the_model(old) && is_up_to_the_model(now);
  return old == now && (old == Reason::profile_cold || old == Reason::new_function);
}

Admitted named(const std::string& key, cache::Conditions conditions, const CompileRecord& record) {
  std::string identity = wire::encode(conditions.bindings, conditions.inputs, conditions.model);
  for (const Decision& decision : record.decisions) identity += wire::encode(decision.mode);
  return {cache::entry_name(key, identity), std::move(conditions)};
}

}  // namespace

std::optional<CompileRecord> read_record(const std::string& path) {
  auto record = cache::read_as<CompileRecord>(path, cache::Part::record);
  return record && record->consistent() ? record : std::nullopt;
}

CacheVisit::CacheVisit(Services& services, const protocol::Begin& request, const Advice& advice)
    : services_(services),
      request_(request),
      advice_(advice),
      inspector_(request.call, services.hashes, services.absences),
      setup_(setup_of(request, advice)),
      advice_tag_(tag_of(request, advice)) {
  const cache::Call& call = request.call;
  key_ =
      to_hex(digest_of(wire::encode(setup_, call.compiler, call.words,
                                    inspector_.state_of(cache::InputKind::contents, call.source))));
}

std::optional<cache::Conditions> CacheVisit::read_conditions(const std::string& name) const {
  return cache::read_as<cache::Conditions>(services_.store.path_of(name), cache::Part::conditions);
}

std::string CacheVisit::look_up() {
  candidates_ = services_.store.entries_for(key_);
  for (const std::string& name : candidates_) {
    auto conditions = read_conditions(name);
    if (!conditions) {
      services_.store.remove(name);
    } else if (!objection_to(name, *conditions, false)) {
      saved_us_ = conditions->compile_us;
      return name;
    }
  }
  return "";
}

std::string CacheVisit::slice_key(const std::string& slice) const {
  return to_hex(digest_of(
      wire::encode(std::string("slice ") + kVersion, setup_, request_.call.compiler, slice)));
}

std::optional<std::pair<Admitted, cache::SliceLink>> CacheVisit::look_up_slice(
    const std::string& slice) {
  for (const std::string& name : services_.store.entries_for(slice_key(slice))) {
    auto conditions = read_conditions(name);
    auto link =
        cache::read_as<cache::SliceLink>(services_.store.path_of(name), cache::Part::outputs);
    if (!conditions || !link || !file_exists(services_.store.path_of(link->entry))) {
      services_.store.remove(name);
    } else if (!objection_to(link->entry, *conditions, false)) {
      return std::pair(Admitted{name, std::move(*conditions)}, std::move(*link));
    }
  }
  return std::nullopt;
}

// The bindings are the quickest to check, but are to blame only if all else holds.
Cause CacheVisit::objection_to_inputs(const cache::Conditions& conditions, bool thorough) {
  const cache::Call& call = request_.call;
  const auto broken = std::ranges::find_if(conditions.bindings, [&](const cache::Binding& binding) {
    return call.value_of(binding.dependence) != binding.value;
  });
  if (broken != conditions.bindings.end() && !thorough) return {Counter::other_place};
  if (const cache::Input* changed = inspector_.first_change(conditions.inputs)) {
    return cache::blame(*changed, inspector_.state_of(changed->kind, changed->name), call);
  }
  return broken != conditions.bindings.end() ? cache::blame(*broken, call) : Cause{};
}

bool CacheVisit::fits(const cache::Conditions& conditions, bool same_advice) {
  // A tag may end in the source's path.
  const auto stem = [](std::string_view tag) { return tag.substr(0, tag.find('/')); };
  return (stem(conditions.advice) == stem(advice_tag_)) == same_advice &&
         !objection_to_inputs(conditions, false) &&
         services_.advice.accepts(conditions.model, true);
}

Cause CacheVisit::objection_to(const std::string& name, const cache::Conditions& conditions,
                               bool thorough) {
  if (Cause cause = objection_to_inputs(conditions, thorough)) return cause;
  if (!services_.advice.accepts(conditions.model, !request_.remote.url.empty())) {
    return {Counter::modes_changed, "model " + conditions.model + " was rolled back"};
  }
  return !advice_tag_.empty() && conditions.advice == advice_tag_ ? Cause{}
                                                                  : objection_to_modes(name);
}

Cause CacheVisit::objection_to_modes(const std::string& name) const {
  const auto record = read_record(services_.store.path_of(name));
  if (!record) return {Counter::entry_gone};
  const bool retrained = record->model_id != advice_.model->id;
  const bool same_profile = record->profile_id == (advice_.profile ? advice_.profile->id() : "");
  const std::vector<Decision> decisions = decide(request_.source, record->facts, advice_);
  for (size_t i = 0; i < decisions.size(); ++i) {
    const Decision& old = record->decisions[i];
    const std::string& symbol = record->facts.functions[i].symbol.name;
    // Extras may be what made the unit need a retry, so that is no excuse for them.
    const Extras& extras = decisions[i].mode.extras;
    const bool learned = extras.learned_factors || extras.learned_order;
    if (old.mode.extras != extras || (learned && record->choosers_id != advice_.model->choosers_id))
      return {Counter::modes_changed, readable_name(symbol) + " has other extras"};
    const bool excused =
        record->ending == Ending::retried || old.reason == Reason::remembered ||
        (retrained && is_models_doing(old.reason, decisions[i].reason, same_profile));
    if (old.mode != decisions[i].mode && !excused) {
      return {Counter::modes_changed, readable_name(symbol) + " was " + old.mode_name +
                                          ", and is now " + decisions[i].mode_name};
    }
  }
  return {};
}

std::string CacheVisit::with_places(std::string key) const {
  for (const Dependence dependence : request_.depends_on) key += request_.call.value_of(dependence);
  return key;
}

std::string CacheVisit::flight_key() const { return with_places(key_); }

// Results that are bound to other places would only crowd out those that can be shared.
std::string CacheVisit::label() const { return to_hex(digest_of(flight_key())); }

std::string CacheVisit::label_of_slice(const std::string& slice) const {
  return to_hex(digest_of(with_places(slice_key(slice))));
}

Cause CacheVisit::vouch(std::vector<cache::Input> inputs) {
  if (const cache::Input* other = inspector_.first_change(inputs))
    return {Counter::compiler_changed, request_.call.roots.concrete(other->name)};
  inherit(std::move(inputs));
  return {};
}

void CacheVisit::add_inherited(std::vector<cache::Input>& inputs) const {
  if (inherited_.empty()) return;
  std::unordered_set<std::string> known;
  for (const cache::Input& input : inputs) known.insert(wire::encode(input));
  for (const cache::Input& more : inherited_) {
    if (known.insert(wire::encode(more)).second) inputs.push_back(more);
  }
}

Cause CacheVisit::explain_miss(const std::optional<CompileRecord>& earlier) {
  std::vector<Cause> objections;
  for (const std::string& name : candidates_) {
    const auto conditions = read_conditions(name);
    Cause cause = conditions ? objection_to(name, *conditions, true) : Cause{};
    if (!cause) cause = {Counter::entry_gone};
    if (earlier && earlier->entry == name) return cause;
    objections.push_back(std::move(cause));
  }
  if (const auto old =
          earlier && !earlier->entry.empty() ? read_conditions(earlier->entry) : std::nullopt) {
    return cache::blame_key(*old, request_.call, setup_);
  }
  // One that only its place rules out comes closest, and the user can do something about it.
  const auto close = std::ranges::find(objections, Counter::other_place, &Cause::reason);
  if (close != objections.end()) return *close;
  if (earlier) return {Counter::entry_gone};
  return objections.empty() ? Cause{Counter::first_compile} : objections.front();
}

std::expected<Admitted, Cause> CacheVisit::admit(const cache::Harvest& harvest,
                                                 const CompileRecord& record,
                                                 const cache::Conditions* inherited) {
  const cache::Call& call = request_.call;
  auto inputs = cache::confirm(harvest.observations, call, inspector_);
  if (!inputs) return std::unexpected(inputs.error());
  add_inherited(*inputs);
  const bool by_stored_model = request_.policy == Policy::balanced && request_.model.empty() &&
                               advice_.model->id != Model::shipped().id;
  cache::Conditions conditions{.bindings = {},
                               .inputs = std::move(*inputs),
                               .advice = advice_tag_,
                               .model = by_stored_model ? advice_.model->id : "",
                               .compiler = call.compiler,
                               .words = call.words,
                               .setup = setup_,
                               .compile_us = record.wall_us};
  std::set<Dependence> dependences(std::from_range, harvest.depends_on);
  if (inherited != nullptr) {
    for (const cache::Binding& binding : inherited->bindings)
      dependences.insert(binding.dependence);
    conditions.inputs.append_range(inherited->inputs);
    conditions.model = inherited->model;
  }
  for (const Dependence dependence : dependences) {
    conditions.bindings.push_back({dependence, std::string(call.value_of(dependence))});
  }
  return named(key_, std::move(conditions), record);
}

std::optional<Admitted> CacheVisit::admit_slice(const protocol::SliceReport& slice,
                                                const cache::Conditions& whole,
                                                const CompileRecord& record) {
  if (slice.key.empty()) return std::nullopt;
  auto inputs = cache::confirm(slice.observations, request_.call, inspector_);
  if (!inputs) return std::nullopt;
  add_inherited(*inputs);
  return named(slice_key(slice.key),
               {.bindings = whole.bindings,
                .inputs = std::move(*inputs),
                .advice = whole.advice,
                .model = whole.model,
                .compiler = {},
                .words = {},
                .setup = {},
                .compile_us = whole.compile_us},
               record);
}

}  // namespace mlwrap
