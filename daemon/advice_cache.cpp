#include "daemon/advice_cache.h"

#include <algorithm>

#include "predictor/model.h"
#include "predictor/pins.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

constexpr size_t kMostEntries = 4;

template <class T>
Result<T> parse_file(const std::string& path) {
  return read_file(path).and_then([&](const std::string& text) { return T::parse(path, text); });
}

}  // namespace

template <class T, class Read>
Result<std::shared_ptr<const T>> AdviceCache::fetch(std::list<Entry<T>>& entries,
                                                    const std::string& path,
                                                    std::span<const std::string> files, Read read) {
  std::vector<std::optional<Stamp>> stamps;
  std::ranges::transform(files, std::back_inserter(stamps), stamp_of);
  const bool settled =
      std::ranges::all_of(stamps, [](const auto& stamp) { return stamp && stamp->settled(); });
  const auto known = std::ranges::find(entries, path, &Entry<T>::path);
  if (known != entries.end() && known->stamps == stamps) {
    entries.splice(entries.begin(), entries, known);
    return known->value;
  }
  if (known != entries.end()) entries.erase(known);
  auto value =
      read(path).transform([](T parsed) { return std::make_shared<const T>(std::move(parsed)); });
  if (settled) entries.push_front({path, std::move(stamps), value});
  if (entries.size() > kMostEntries) entries.pop_back();
  return value;
}

std::shared_ptr<const Model> AdviceCache::current_model() {
  const std::string index = ModelStore::index_path(state_folder_);
  stored_ = fetch(stores_, index, {&index, 1}, [&](const std::string&) -> Result<Stored> {
              if (!file_exists(index)) return failure("");
              return ModelStore::read(state_folder_).transform([](const ModelStore& store) {
                return Stored{store, store.current()};
              });
            }).value_or(nullptr);
  return {stored_, stored_ ? &stored_->current : &Model::shipped()};
}

bool AdviceCache::accepts(const std::string& id, bool in_a_team) const {
  if (id.empty()) return true;
  if (!stored_) return in_a_team && !file_exists(ModelStore::index_path(state_folder_));
  return stored_->store.accepts(id) || (in_a_team && !stored_->store.knows(id));
}

std::string AdviceCache::file_of(const Model& current) const {
  return stored_ && current.id != Model::shipped().id ? stored_->store.path_of(current.id) : "";
}

Result<Advice> AdviceCache::load(const protocol::Begin& request) {
  Advice advice;
  advice.policy = request.policy;
  advice.sample = request.policy == Policy::balanced ? request.sample : 0;
  if (request.policy == Policy::balanced && request.extras != "never")
    advice.extras = request.extras == "always" ? ExtrasUse::always : ExtrasUse::if_confirmed;
  if (request.model.empty()) {
    advice.model = current_model();
  } else {
    const auto model = fetch(models_, request.model, {&request.model, 1}, parse_file<Model>);
    if (!model) return failure(model.error());
    advice.model = *model;
  }
  if (!request.profile.empty()) {
    const auto profile =
        fetch(profiles_, request.profile, {&request.profile, 1}, parse_file<Profile>);
    if (!profile) return failure(profile.error());
    advice.profile = *profile;
  }
  if (!request.modes.empty()) {
    const auto pins = Pins::files_in(request.modes).and_then([&](const auto& files) {
      return fetch(pins_, request.modes, files, Pins::read);
    });
    if (!pins) return failure(pins.error());
    advice.pins = *pins;
  }
  return advice;
}

}  // namespace mlwrap
