#include "predictor/model_store.h"

#include <fcntl.h>
#include <sys/file.h>

#include <utility>

#include "base/descriptor.h"
#include "base/files.h"
#include "base/json_file.h"
#include "base/state_folder.h"
#include "base/text.h"
#include "predictor/compile_record.h"

namespace mlwrap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelStore::Entry, id, unix_us, imported, rolled_back, note)

namespace {

// Besides the last imported one.
constexpr size_t kKeptFiles = 8;

std::string folder_in(const std::string& state_folder) {
  return state_folder + "/" + StateFolder::kModels;
}

}  // namespace

std::string ModelStore::index_path(const std::string& state_folder) {
  return folder_in(state_folder) + "/index.json";
}

std::string ModelStore::path_of(const std::string& id) const {
  return folder_ + "/" + id + ".model";
}

Result<ModelStore> ModelStore::read(const std::string& state_folder) {
  ModelStore store;
  store.folder_ = folder_in(state_folder);
  if (!file_exists(index_path(state_folder))) return store;
  const auto file = JsonFile::read(index_path(state_folder));
  if (!file) return failure(file.error());
  try {
    const nlohmann::json root = file->root();
    root.at("frozen").get_to(store.frozen);
    root.at("last_retraining").get_to(store.last_retraining);
    root.at("models").get_to(store.entries_);
  } catch (const Json::exception&) {
    return file->failure_near("models", "not a list of models; remove the file to start afresh");
  }
  return store;
}

Result<> ModelStore::update(const std::string& state_folder,
                            const std::function<Result<>(ModelStore&)>& change) {
  const std::string folder = folder_in(state_folder);
  if (auto made = make_folders(folder); !made) return made;
  const Descriptor lock(open((folder + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock || flock(lock.get(), LOCK_EX) != 0) return system_failure(folder);
  auto store = read(state_folder);
  if (!store) return failure(store.error());
  return change(*store)
      .and_then([&] {
        return replace_file(index_path(state_folder),
                            to_text({{"frozen", store->frozen},
                                     {"last_retraining", store->last_retraining},
                                     {"models", Json(nlohmann::json(store->entries_))}}));
      })
      .transform([&] { store->remove_old_files(); });
}

// Rolled-back models are kept too, so that they can be exported, but push out none of the others.
void ModelStore::remove_old_files() const {
  for (const std::string& name : names_in_folder(folder_).value_or(std::vector<std::string>())) {
    if (name.starts_with(kDraftPrefix)) remove_tree(folder_ + "/" + name);
  }
  size_t live = 0;
  size_t rolled_back = 0;
  bool root_found = false;
  for (const Entry& entry : std::views::reverse(entries_)) {
    const bool is_root = entry.imported && !entry.rolled_back && !std::exchange(root_found, true);
    if (++(entry.rolled_back ? rolled_back : live) > kKeptFiles && !is_root) {
      unlink(path_of(entry.id).c_str());
    }
  }
}

bool ModelStore::accepts(const std::string& id) const {
  return std::ranges::any_of(
      entries_, [&](const Entry& entry) { return entry.id == id && !entry.rolled_back; });
}

bool ModelStore::knows(const std::string& id) const {
  return std::ranges::contains(entries_, id, &Entry::id);
}

bool ModelStore::has(const std::string& id) const { return knows(id) && file_exists(path_of(id)); }

Result<Model> ModelStore::load(const std::string& id) const {
  if (id == Model::shipped().id || id == "shipped") return Model::shipped();
  if (!has(id))
    return failure(mlwrap::quoted(id) + " is no model that is kept; see `mlwrap model list`");
  return Model::read(path_of(id)).and_then([&](Model model) -> Result<Model> {
    if (model.id != id) return failure(path_of(id) + ": damaged");
    return model;
  });
}

Model ModelStore::last(bool only_imported) const {
  for (const Entry& entry : std::views::reverse(entries_)) {
    if (entry.rolled_back || (only_imported && !entry.imported)) continue;
    if (auto model = load(entry.id)) return std::move(*model);
  }
  return Model::shipped();
}

Model ModelStore::current() const { return last(false); }
Model ModelStore::root() const { return last(true); }

Result<> ModelStore::add(const Model& model, bool imported, std::string note) {
  if (knows(model.id) && !accepts(model.id)) {
    return failure("model " + model.id +
                   " was rolled back; only the `model` setting can bring it into use again");
  }
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == model.id; });
  entries_.push_back({model.id, unix_us(), imported, false, std::move(note)});
  return replace_file(path_of(model.id), model.to_json());
}

void ModelStore::ban(const std::string& id) {
  if (!knows(id)) entries_.push_back({id, unix_us(), false, true, "rolled back by the team"});
  std::ranges::find(entries_, id, &Entry::id)->rolled_back = true;
}

Result<> ModelStore::roll_back(const std::string& to) {
  std::string target = Model::shipped().id;
  if (!to.empty()) {
    const auto model = load(to);
    if (!model) return failure(model.error());
    if (model->id != target && !accepts(model->id))
      return failure("model " + to + " was itself rolled back");
    target = model->id;
  }
  const std::string before = current().id;
  bool any = false;
  for (Entry& entry : std::views::reverse(entries_)) {
    if (entry.rolled_back) continue;
    if (to.empty() ? entry.id != before && any && has(entry.id) : entry.id == target) break;
    any = entry.rolled_back = true;
  }
  if (any) return {};
  return failure(to.empty() ? "the shipped model is current, and nothing comes before it"
                            : "model " + target + " is current already");
}

}  // namespace mlwrap
