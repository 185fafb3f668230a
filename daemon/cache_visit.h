// One compile's dealings with the cache: the look-up, the reason for a miss, and the storing.
#pragma once

#include "cache/inputs.h"
#include "daemon/services.h"

namespace mlwrap {

// An entry that is yet to be written.
struct Admitted {
  std::string name;
  cache::Conditions conditions;
};

class CacheVisit {
 public:
  // The arguments must outlive it.
  CacheVisit(Services& services, const protocol::Begin& request, const Advice& advice);

  // The name of an entry that is right for the call, or nothing.
  std::string look_up();
  // The same under the key of the call's slice, with what the entry there links to.
  std::optional<std::pair<Admitted, cache::SliceLink>> look_up_slice(const std::string& slice);
  [[nodiscard]] uint64_t time_saved_us() const { return saved_us_; }

  // Equal for calls of which one's result is likely to serve the other.
  [[nodiscard]] std::string flight_key() const;

  // Under which a remote has the entries that may serve the call, or those of its slice.
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::string label_of_slice(const std::string& slice) const;
  // Whether the bindings and inputs hold, and it was or was not made with a profile and pins like
  // the call's. The modes may yet be wrong.
  bool fits(const cache::Conditions& conditions, bool same_advice);

  // Takes inputs that the compile's own trace does not show, to be admitted with the others.
  void inherit(std::vector<cache::Input> inputs) { inherited_.append_range(std::move(inputs)); }
  // The same for those that a worker has seen, unless one differs here.
  Cause vouch(std::vector<cache::Input> inputs);

  // `earlier` is the last compile or hit of the same unit.
  Cause explain_miss(const std::optional<CompileRecord>& earlier);

  // Checks the inputs at once. The error is the reason not to store. A result that was found by its
  // slice inherits that entry's conditions.
  std::expected<Admitted, Cause> admit(const cache::Harvest& harvest, const CompileRecord& record,
                                       const cache::Conditions* inherited = nullptr);
  // The entry under the slice's key, for a result that has just been admitted.
  std::optional<Admitted> admit_slice(const protocol::SliceReport& slice,
                                      const cache::Conditions& whole, const CompileRecord& record);

 private:
  // Nothing if the entry is right for the call.
  Cause objection_to(const std::string& name, const cache::Conditions& conditions, bool thorough);
  Cause objection_to_inputs(const cache::Conditions& conditions, bool thorough);
  [[nodiscard]] std::string with_places(std::string key) const;
  void add_inherited(std::vector<cache::Input>& inputs) const;
  [[nodiscard]] std::string slice_key(const std::string& slice) const;
  [[nodiscard]] Cause objection_to_modes(const std::string& name) const;
  [[nodiscard]] std::optional<cache::Conditions> read_conditions(const std::string& name) const;

  Services& services_;
  const protocol::Begin& request_;
  const Advice& advice_;
  cache::Inspector inspector_;
  std::string setup_;
  std::string advice_tag_;
  std::string key_;
  std::vector<std::string> candidates_;
  std::vector<cache::Input> inherited_;
  uint64_t saved_us_ = 0;
};

// The record that an entry file holds.
std::optional<CompileRecord> read_record(const std::string& path);

}  // namespace mlwrap
