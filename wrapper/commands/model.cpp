#include <print>

#include "base/json_file.h"
#include "base/text.h"
#include "predictor/extras/chooser_file.h"
#include "predictor/model_store.h"
#include "predictor/refine.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

// Then tells which model is current.
Result<> change_store(const std::function<Result<>(ModelStore&)>& change) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  std::string outcome;
  const auto changed = ModelStore::update(context->folder.path(), [&](ModelStore& store) {
    return change(store).transform([&] {
      outcome = store.current().id + (store.frozen ? ", frozen" : "; retraining may replace it");
    });
  });
  return changed.transform([&] { std::println("The current model is {}.", outcome); });
}

std::string_view learner_of(const Model& model) {
  if (!model.classifiers.empty()) return kLearners[index_of(Learner::classifiers)].name;
  return kLearners[index_of(model.heat.front().trees.empty() ? Learner::linear : Learner::trees)]
      .name;
}

Result<Model> find_model(const std::string& name) {
  return Context::open().and_then([&](const Context& context) { return context.model(name); });
}

}  // namespace

Json describe_models(const ModelStore& store) {
  const std::string current = store.current().id;
  const auto state_of = [&](const std::string& id, bool rolled_back) {
    if (rolled_back) return "rolled back";
    return id == current ? "current" : "earlier";
  };
  const std::string& shipped = Model::shipped().id;
  Json models =
      Json::array({{{"id", shipped}, {"origin", "shipped"}, {"state", state_of(shipped, false)}}});
  for (const auto& [id, unix_us, imported, rolled_back, note] : store.entries()) {
    if (!store.has(id) || id == shipped) continue;
    models.push_back({{"id", id},
                      {"origin", imported ? "imported" : "retrained"},
                      {"state", state_of(id, rolled_back)},
                      {"time", local_time(unix_us)},
                      {"note", note}});
  }
  return {{"current", current},
          {"frozen", store.frozen},
          {"last_retraining", store.last_retraining},
          {"models", models}};
}

Result<> model_list(bool json) {
  const auto store = Context::open().and_then(
      [](const Context& context) { return ModelStore::read(context.folder.path()); });
  if (!store) return failure(store.error());
  const Json all = describe_models(*store);
  if (json) {
    std::print("{}", to_text(all));
    return {};
  }
  for (const Json& model : all["models"]) {
    const auto text = [&](const char* key) { return model.value(key, ""); };
    std::println("{}", trimmed(std::format("{}  {:<11}  {:<9}  {}  {}", text("id"), text("state"),
                                           text("origin"), text("time"), text("note"))));
  }
  if (store->frozen) std::println("\nThe current model is frozen.");
  if (!store->last_retraining.empty())
    std::println("\nLast retraining: {}.", store->last_retraining);
  return {};
}

Result<> model_show(const std::string& name, bool json) {
  return find_model(name).transform([&](const Model& model) {
    const Summary gate = Summary::of(model, gate_programs());
    if (json) {
      Json all{{"id", model.id},
               {"learner", learner_of(model)},
               {"run_time_worth", model.run_time_worth},
               {"mean_slowdown", gate.mean_slowdown},
               {"worst_slowdown", gate.worst_slowdown}};
      for (const auto& [space, chooser] : std::views::zip(kSpaces, model.choosers))
        all[std::string(space.name)] = chooser_to_json(space.id, chooser);
      return std::print("{}", to_text(all));
    }
    std::print(
        "Model {}, by the learner `{}`, with run time worth {:.4g}.\n"
        "On the shipped held-out rows, run time is {:+.2f}%, and at worst {:+.2f}%.\n",
        model.id, learner_of(model), model.run_time_worth, 100 * gate.mean_slowdown,
        100 * gate.worst_slowdown);
    for (const auto& [space, chooser] : std::views::zip(kSpaces, model.choosers)) {
      if (chooser.ever_chooses())
        std::print("\nIts tree for {}, {}:\n{}", space.name, use_of(chooser),
                   chooser.listing(space.id));
    }
  });
}

Result<> model_export(const std::string& name, const std::string& file) {
  return find_model(name).and_then(
      [&](const Model& model) { return replace_file(file, model.to_json()); });
}

Result<> model_import(const std::string& file) {
  const auto model = Model::read(file).and_then(&Model::as_stored);
  if (!model) return failure(model.error());
  return change_store(
      [&](ModelStore& store) { return store.add(*model, true, "from " + absolute_path(file)); });
}

Result<> model_rollback(const std::string& to) {
  return change_store([&](ModelStore& store) { return store.roll_back(to); });
}

Result<> model_freeze(bool frozen) {
  return change_store([&](ModelStore& store) -> Result<> {
    store.frozen = frozen;
    return {};
  });
}

}  // namespace mlwrap::commands
