#include "base/settings.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr const char* kMask = "***";

// Empty if the user has no home.
std::string xdg_folder(const std::string& variable, const std::string& below_home) {
  if (std::string folder = environment_value(variable); folder.starts_with('/')) return folder;
  const std::string home = environment_value("HOME");
  return home.starts_with('/') ? home + below_home : "";
}

// A file that a stranger left in a shared folder such as /tmp is not the project's.
std::string settings_above(std::string folder) {
  const auto start = stamp_of(folder);
  for (; folder.starts_with('/'); folder = folder == "/" ? "" : parent_of(folder)) {
    std::string path = absolute_path("mlwrap.json", folder);
    const auto file = stamp_of(path);
    if (!file) continue;
    if (file->owner == geteuid() || file->owner == 0 || (start && file->owner == start->owner)) {
      return path;
    }
  }
  return "";
}

// The error does not quote it, since it may hold a password.
Result<std::string> normalise_url(const std::string& url) {
  const size_t end = url.find("://");
  const std::string scheme = lower_case(url.substr(0, end));
  if (end == std::string::npos || !is_among(std::array{"redis", "http", "https", "file"}, scheme))
    return failure("it does not start with redis://, http://, https:// or file://");
  const std::string rest = url.substr(end + 3);
  if (rest.empty() || rest.starts_with('/') != (scheme == "file"))
    return failure("expected a host, as in redis://host, or a path, as in file:///srv/cache");
  if (rest.find_first_of(scheme == "file" ? "|" : "| \t") != std::string::npos)
    return failure("it takes one URL, with no attributes; see the other remote_ settings");
  return scheme + "://" + rest;
}

Result<std::string> normalise_json(const SettingRow& row, const Json& value,
                                   const std::string& base) {
  if (value.is_string()) return normalise(row, value.get<std::string>(), base);
  if (value.is_structured() || row.kind == ValueKind::path) return failure("expected a string");
  return normalise(row, value.dump(), base);
}

// Of the patterns that match the source or a folder above it, the longest wins.
Result<std::string> policy_by_path(const JsonFile& file, const Json& patterns,
                                   const std::string& base, const std::string& source) {
  const std::string prefix = base == "/" ? base : base + "/";
  const std::string path = source.starts_with(prefix) ? source.substr(prefix.size()) : source;
  std::string chosen;
  size_t longest = 0;
  for (const auto& [key, value] : patterns.items()) {
    const auto policy = normalise_json(kSettings[index_of(Setting::policy)], value, base);
    if (!policy) return file.failure_near(key, "policy: " + policy.error());
    if (source.ends_with('/')) {
      const auto rank = [](const std::string& name) { return find_row(kPolicies, name); };
      if (!policy->empty() && (chosen.empty() || rank(*policy) < rank(chosen))) chosen = *policy;
      continue;
    }
    std::string pattern(trimmed(key));
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    if (pattern.ends_with('/')) pattern.pop_back();
    if (pattern.size() > longest && fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0) {
      chosen = *policy;
      longest = pattern.size();
    }
  }
  // Some sources may match no pattern, and `fast` is never the default.
  return source.ends_with('/') && chosen == "fast" && !patterns.contains("*") ? "" : chosen;
}

}  // namespace

Result<std::string> normalise(const SettingRow& row, std::string_view text,
                              const std::string& base) {
  std::string word(trimmed(text));
  if (word.empty()) return word;
  switch (row.kind) {
    case ValueKind::policy:
      if (find_row(kPolicies, lower_case(word)) != nullptr) return lower_case(word);
      return failure(mlwrap::quoted(word) + " is not one of " + names_in(kPolicies));
    case ValueKind::when:
      if (is_among(std::array{"auto", "always", "never"}, lower_case(word)))
        return lower_case(word);
      return failure(mlwrap::quoted(word) + " is not one of auto, always, never");
    case ValueKind::toggle:
      if (const auto on = parse_switch(word)) return *on ? "true" : "false";
      return failure(mlwrap::quoted(word) + " is neither true nor false");
    case ValueKind::number:
      if (parse_number<uint32_t>(word)) return word;
      return failure(mlwrap::quoted(word) + " is not a whole number");
    case ValueKind::size:
      if (parse_size(word)) return word;
      return failure(mlwrap::quoted(word) + " is not a size such as 500M, 20G or 1.5TiB");
    case ValueKind::word:
      if (word.starts_with('-') && words_of(word).size() == 1) return word;
      return failure(mlwrap::quoted(word) + " is not one option");
    case ValueKind::url:
      return normalise_url(word);
    case ValueKind::secret:
    case ValueKind::command:
      return word;
    case ValueKind::path:
      break;
  }
  if (word.starts_with("~/")) return environment_value("HOME") + word.substr(1);
  return absolute_path(word, base);
}

Settings Settings::load(const std::string& source) {
  Settings settings;
  const auto note = [&](const Result<>& outcome) {
    if (settings.status_) settings.status_ = outcome;
  };
  settings.set_defaults();
  const std::string user = user_settings_path();
  if (file_exists(user)) note(settings.read_json(user, SetBy::user, source));
  if (!source.empty()) {
    const std::string project = project_settings_path(source);
    if (!project.empty() && project != user) {
      note(settings.read_json(project, SetBy::user_or_project, source));
    }
  }
  note(settings.read_environment());
  return settings;
}

void Settings::set_defaults() {
  for (const SettingRow& row : kSettings) {
    values_[index_of(row.id)] = {std::string(row.fallback), "default"};
  }
  if (const std::string cache = xdg_folder("XDG_CACHE_HOME", "/.cache"); !cache.empty()) {
    values_[index_of(Setting::dir)].text = cache + "/mlwrap";
  }
  if (const std::string file = environment_value("SSL_CERT_FILE"); !file.empty())
    values_[index_of(Setting::remote_ca)] = {absolute_path(file), "SSL_CERT_FILE"};
  if (!environment_value("SOURCE_DATE_EPOCH").empty()) {
    values_[index_of(Setting::policy)] = {"exact", "SOURCE_DATE_EPOCH"};
  }
}

Result<> Settings::read_environment() {
  Result<> outcome;
  for (const SettingRow& row : kSettings) {
    const std::string variable = "MLWRAP_" + upper_case(row.name);
    const auto value = normalise(row, environment_value(variable), "");
    if (!value && outcome) outcome = failure(variable + ": " + value.error());
    if (value && !value->empty()) values_[index_of(row.id)] = {*value, variable};
  }
  return outcome;
}

Result<> Settings::read_json(const std::string& path, SetBy required, const std::string& source) {
  const auto file = JsonFile::read(path);
  if (!file) return failure(file.error());
  const std::string base = parent_of(path);
  for (const auto& [key, json] : file->root().items()) {
    const SettingRow* row = find_row(kSettings, lower_case(trimmed(key)));
    if (row == nullptr) {
      return file->failure_near(key, "unknown setting " + mlwrap::quoted(key) +
                                         "; the settings are " + names_in(kSettings));
    }
    if (required == SetBy::user_or_project && row->set_by != required) {
      return file->failure_near(key, "a project's file may not set " + mlwrap::quoted(key));
    }
    if (json.is_null()) continue;
    const bool by_path = row->id == Setting::policy && json.is_object();
    const auto value =
        by_path ? policy_by_path(*file, json, base, source) : normalise_json(*row, json, base);
    if (!value && by_path) return failure(value.error());
    if (!value) return file->failure_near(key, key + ": " + value.error());
    if (!value->empty()) values_[index_of(row->id)] = {*value, path};
  }
  return {};
}

std::string Settings::shown(Setting id) const {
  const ValueKind kind = kSettings[index_of(id)].kind;
  if (kind == ValueKind::secret && !text(id).empty()) return kMask;
  return kind == ValueKind::url ? without_secrets(text(id)) : text(id);
}

std::string without_secrets(std::string url) {
  if (url.starts_with("file:")) return url;
  const size_t start = url.find("://") + 3;
  const size_t at = url.rfind('@');
  if (at != std::string::npos && url.find('?') < at) return url.substr(0, start) + kMask;
  if (at != std::string::npos) url.replace(start, at - start, kMask);
  if (const size_t query = url.find('?'); query != std::string::npos)
    url.replace(query + 1, std::string::npos, kMask);
  return url;
}

uint32_t Settings::number(Setting id) const { return parse_number<uint32_t>(text(id)).value_or(0); }

uint64_t Settings::bytes(Setting id) const { return parse_size(text(id)).value_or(0); }

Policy Settings::policy() const { return find_row(kPolicies, text(Setting::policy))->id; }

uint64_t cache_limit(const Settings& settings) {
  const uint64_t bytes = settings.bytes(Setting::max_size);
  return bytes == 0 ? UINT64_MAX : bytes;
}

std::string plugins_folder(const Settings& settings) {
  const std::string& chosen = settings.text(Setting::plugins);
  return chosen.empty() ? settings.text(Setting::dir) + "/plugins" : chosen;
}

std::string user_settings_path() {
  const std::string folder = xdg_folder("XDG_CONFIG_HOME", "/.config");
  return folder.empty() ? "" : folder + "/mlwrap/mlwrap.json";
}

std::string project_settings_path(const std::string& source) {
  const std::string found = settings_above(parent_of(source));
  return found.empty() ? settings_above(parent_of(absolute_path("any"))) : found;
}

}  // namespace mlwrap
