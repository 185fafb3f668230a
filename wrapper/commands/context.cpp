#include "base/files.h"
#include "predictor/model_store.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {

Result<Context> Context::open() {
  const Settings settings = Settings::load();
  if (!settings.status()) return failure(settings.status().error());
  return StateFolder::open(settings).transform(
      [&](StateFolder folder) { return Context{settings, std::move(folder)}; });
}

DaemonClient Context::connect() const { return {folder, settings.number(Setting::idle_seconds)}; }

Result<Model> Context::model(const std::string& name) const {
  const Settings here = Settings::load(absolute_path("any.c"));
  if (!here.status()) return failure(here.status().error());
  const std::string& file = name.empty() ? here.text(Setting::model) : name;
  if (!file.empty() && (name.empty() || file_exists(file))) return Model::read(file);
  return ModelStore::read(folder.path()).and_then([&](const ModelStore& store) {
    return name.empty() ? store.current() : store.load(name);
  });
}

}  // namespace mlwrap::commands
