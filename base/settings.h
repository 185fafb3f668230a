// Settings: `MLWRAP_NAME` in the environment, then the project's mlwrap.json, then the user's.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/policy.h"
#include "base/result.h"

namespace mlwrap {

enum class Setting : uint8_t {
  policy,
  profile,
  modes,
  model,
  sample,
  extras,
  slice,
  precompile,
  trees,
  build_plugin,
  plugins,
  hmod_option,
  dir,
  max_size,
  cache,
  read_only,
  recache,
  remote,
  remote_read_only,
  remote_key,
  remote_token,
  remote_ca,
  remote_wait_ms,
  prefix_command,
  disable,
  cheap_process,
  idle_seconds,
  one_shot,
  count
};

enum class ValueKind : uint8_t {
  policy,
  when,
  path,
  toggle,
  number,
  size,
  word,
  url,
  secret,
  command
};

// A project's file comes with its source, so it may not choose where mlwrap writes.
enum class SetBy : uint8_t { user, user_or_project };

struct SettingRow {
  Setting id;
  std::string_view name;
  ValueKind kind;
  SetBy set_by;
  std::string_view fallback;
  std::string_view help;
};

inline constexpr std::array kSettings{
    SettingRow{Setting::policy, "policy", ValueKind::policy, SetBy::user_or_project, "balanced",
               "exact, full, balanced or fast"},
    SettingRow{Setting::profile, "profile", ValueKind::path, SetBy::user_or_project, "",
               "a file from `mlwrap profile`, which names the hot functions"},
    SettingRow{Setting::modes, "modes", ValueKind::path, SetBy::user_or_project, "",
               "a folder that pins functions to modes"},
    SettingRow{Setting::model, "model", ValueKind::path, SetBy::user_or_project, "",
               "a file from `mlwrap train`, to use in place of the current model"},
    SettingRow{Setting::sample, "sample", ValueKind::number, SetBy::user, "64",
               "one function in so many keeps every pass, for retraining; 0 for none"},
    SettingRow{Setting::extras, "extras", ValueKind::when, SetBy::user, "auto",
               "let the model unroll and order phases in hot code: auto, always or never"},
    SettingRow{Setting::slice, "slice", ValueKind::when, SetBy::user, "auto",
               "compile and look up only what a C unit uses: auto, always or never"},
    SettingRow{Setting::precompile, "precompile", ValueKind::when, SetBy::user, "auto",
               "precompile the leading includes of C++ units: auto, always or never"},
    SettingRow{Setting::trees, "trees", ValueKind::path, SetBy::user, "",
               "a folder in which each compile leaves its functions and loops as trees"},
    SettingRow{
        Setting::build_plugin, "build_plugin", ValueKind::when, SetBy::user, "auto",
        "build the plugin for a GCC that lacks it: auto (meanwhile), always (first) or never"},
    SettingRow{Setting::plugins, "plugins", ValueKind::path, SetBy::user, "",
               "the folder for those plugins, if not `plugins` in the folder for state"},
    SettingRow{Setting::hmod_option, "hmod_option", ValueKind::word, SetBy::user, "",
               "the option by which IBM XL takes a folder of .hmod files, such as -qhmod="},
    SettingRow{Setting::dir, "dir", ValueKind::path, SetBy::user, "",
               "the folder for all state; each folder has its own daemon"},
    SettingRow{Setting::max_size, "max_size", ValueKind::size, SetBy::user, "5G",
               "the cache's limit, such as 500M or 20G; 0 for none"},
    SettingRow{Setting::cache, "cache", ValueKind::toggle, SetBy::user, "true",
               "look results up, and store them"},
    SettingRow{Setting::read_only, "read_only", ValueKind::toggle, SetBy::user, "false",
               "look results up, but store none"},
    SettingRow{Setting::recache, "recache", ValueKind::toggle, SetBy::user, "false",
               "compile even what is stored, and replace it"},
    SettingRow{Setting::remote, "remote", ValueKind::url, SetBy::user, "",
               "a cache that a team shares: redis://, http://, https:// or file://"},
    SettingRow{Setting::remote_read_only, "remote_read_only", ValueKind::toggle, SetBy::user,
               "false", "read from the remote, but write nothing to it"},
    SettingRow{Setting::remote_key, "remote_key", ValueKind::secret, SetBy::user, "",
               "a shared secret that signs what is written; all else there is ignored"},
    SettingRow{Setting::remote_token, "remote_token", ValueKind::secret, SetBy::user, "",
               "a bearer token for HTTP, or the password for Redis"},
    SettingRow{Setting::remote_ca, "remote_ca", ValueKind::path, SetBy::user, "",
               "a file of the certificates to trust, in place of the system's"},
    SettingRow{Setting::remote_wait_ms, "remote_wait_ms", ValueKind::number, SetBy::user, "1000",
               "the longest that a compile waits for the remote"},
    SettingRow{Setting::prefix_command, "prefix_command", ValueKind::command, SetBy::user, "",
               "a program that runs misses on other machines, such as distcc"},
    SettingRow{Setting::disable, "disable", ValueKind::toggle, SetBy::user, "false",
               "run the plain compiler, and touch nothing"},
    SettingRow{Setting::cheap_process, "cheap_process", ValueKind::toggle, SetBy::user, "true",
               "give the compiler huge pages, and the C++ parser a larger heap"},
    SettingRow{Setting::idle_seconds, "idle_seconds", ValueKind::number, SetBy::user, "300",
               "how long the daemon stays after its last client"},
    SettingRow{Setting::one_shot, "one_shot", ValueKind::toggle, SetBy::user, "false",
               "store all and leave no process behind, as the last call ends"},
};
static_assert(follows_its_enum(kSettings));

// Checks a value as typed, and returns its usual spelling. A relative path is joined to `base`.
Result<std::string> normalise(const SettingRow& row, std::string_view text,
                              const std::string& base);

class Settings {
 public:
  struct Value {
    std::string text;
    std::string origin;
  };

  // Every source is read even if one is bad, so `dir` and `disable` are as right as they can be.
  // `source` is the file being compiled: it finds the project, and picks among policies by path.
  // With no source, no project's file is read.
  static Settings load(const std::string& source = "");
  // For all sources of the folder's project at once, with the strictest of those policies.
  static Settings for_all_sources(const std::string& folder) { return load(folder + "/"); }

  // The first fault in any source.
  [[nodiscard]] const Result<>& status() const { return status_; }

  [[nodiscard]] const Value& operator[](Setting id) const { return values_[index_of(id)]; }
  [[nodiscard]] const std::string& text(Setting id) const { return (*this)[id].text; }
  // With any secret masked.
  [[nodiscard]] std::string shown(Setting id) const;
  [[nodiscard]] bool enabled(Setting id) const { return text(id) == "true"; }
  [[nodiscard]] uint32_t number(Setting id) const;
  [[nodiscard]] uint64_t bytes(Setting id) const;
  [[nodiscard]] Policy policy() const;

 private:
  void set_defaults();
  Result<> read_environment();
  Result<> read_json(const std::string& path, SetBy required, const std::string& source);

  std::array<Value, kSettings.size()> values_;
  Result<> status_;
};

// With the user's name, the password and the query masked.
std::string without_secrets(std::string url);

// In bytes. The largest number stands for no limit.
uint64_t cache_limit(const Settings& settings);

std::string plugins_folder(const Settings& settings);

std::string user_settings_path();

// The nearest mlwrap.json above the source, or else above the working folder; empty if none.
std::string project_settings_path(const std::string& source);

}  // namespace mlwrap
