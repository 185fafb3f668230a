#include <print>

#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"
#include "predictor/hmod.h"
#include "predictor/mode.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

void print_properties() {
  std::print("{:<20}{:<7}{:<9}{:<6}{:<6}{:<6}\n", "property", "range", "default", "bare", "lean",
             "rich");
  for (const PropertyRow& row : kProperties) {
    std::print("{:<20}0-{:<5}{:<9}{:<6}{:<6}{:<6}{}\n", row.name, row.max, row.max, row.bare,
               row.lean, row.rich, row.help);
  }
  for (const ExtraPropertyRow& row : kExtraProperties)
    std::print("{:<20}{:<7}{:<27}{}\n", row.name, row.range, "GCC's", row.help);
}

void print_settings(const Settings& settings, bool as_json) {
  Json json = Json::object();
  for (const SettingRow& row : kSettings) {
    const std::string text = settings.shown(row.id);
    const std::string& origin = settings[row.id].origin;
    json[std::string(row.name)] = {{"value", text}, {"origin", origin}};
    if (!as_json) std::print("# {}\n{} = {}  ({})\n", row.help, row.name, text, origin);
  }
  if (as_json) std::print("{}", to_text(json));
}

// An empty value removes the setting.
Result<> save(const SettingRow& row, const std::string& text, const std::string& path,
              bool project) {
  const std::string name(row.name);
  if (project && row.set_by != SetBy::user_or_project) {
    return failure("a project's file may not set " + mlwrap::quoted(name));
  }
  auto value = normalise(row, text, "");
  if (!value) return failure(name + ": " + value.error());
  // A project is checked out in many places.
  const std::string root = parent_of(path) + "/";
  if (project && value->starts_with(root)) value->erase(0, root.size());

  const std::string old = file_exists(path) ? read_file(path).value_or("?") : "";
  const auto file = JsonFile::parse(path, old);
  if (!file) return failure(file.error());
  if (!Json::accept(old) && !file->root().empty()) {
    return failure(path + ": has comments, which saving would lose; edit it by hand");
  }
  Json json = Json::object();
  for (const auto& [key, kept] : file->root().items()) {
    if (lower_case(trimmed(key)) != name) {
      json[key] = kept;
    } else if (kept.is_object()) {
      return file->failure_near(key, "policies by path would be lost; edit the file by hand");
    }
  }
  if (!value->empty()) json[name] = *value;
  return make_folders(parent_of(path)).and_then([&] {
    if (!project) umask(077);  // It may hold secrets.
    return replace_file(real_path(path), to_text(json));
  });
}

}  // namespace

Result<> config(const ConfigOptions& options) {
  if (options.properties) {
    print_properties();
    return {};
  }
  const std::string source = real_path(options.source.empty() ? "any.c" : options.source);
  const size_t equals = options.setting.find('=');
  const std::string name = lower_case(trimmed(options.setting.substr(0, equals)));
  const SettingRow* row = find_row(kSettings, name);
  if (row == nullptr && !options.setting.empty()) {
    return failure("unknown setting " + mlwrap::quoted(name) + "; the settings are " +
                   names_in(kSettings));
  }
  if (row != nullptr && equals != std::string::npos) {
    std::string path = options.project ? project_settings_path(source) : user_settings_path();
    if (path.empty() && !options.project) return failure("no folder for settings: set HOME");
    if (path.empty()) path = absolute_path("mlwrap.json");
    return save(*row, options.setting.substr(equals + 1), path, options.project);
  }

  const Settings settings = Settings::load(source);
  if (!settings.status()) return settings.status();
  if (row != nullptr) {
    std::print("{}\n", settings.shown(row->id));
  } else {
    print_settings(settings, options.json);
  }
  return {};
}

}  // namespace mlwrap::commands
