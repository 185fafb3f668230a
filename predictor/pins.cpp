#include "predictor/pins.h"

#include <algorithm>

#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"
#include "predictor/hmod.h"

namespace mlwrap {
namespace {

constexpr const char* kIndex = "/modes.json";
constexpr const char* kOrigin = "/origin.txt";

std::string hmod_path(const std::string& folder, const std::string& name) {
  return folder + "/" + name + ".hmod";
}

Result<NamedMode> read_mode(const std::string& folder, const std::string& name) {
  const std::string path = hmod_path(folder, name);
  if (const TierRow* tier = find_row(kTiers, lower_case(name));
      tier != nullptr && !file_exists(path)) {
    return NamedMode{name, tier->mode};
  }
  return read_file(path)
      .and_then([&](const std::string& text) { return parse_hmod(path, text); })
      .map([&](const Mode& mode) { return NamedMode{name, mode}; });
}

// The origin is written into assembly, between quotes.
Result<std::string> read_origin(const std::string& path) {
  auto text = read_file(path);
  if (!text) return text;
  const std::vector<Line> lines = content_lines(*text);
  if (lines.empty()) return "";
  const auto plain = [](char c) { return std::isalnum(c) != 0 || contains(" .=-", {&c, 1}); };
  if (!std::ranges::all_of(lines[0].text, plain)) {
    return failure_at(path, lines[0].number, "only letters, digits, spaces and .=- may stand here");
  }
  return std::string(lines[0].text);
}

}  // namespace

Result<std::vector<std::string>> Pins::files_in(const std::string& folder) {
  return names_in_folder(folder).map([&](const std::vector<std::string>& names) {
    std::vector<std::string> files;
    for (const std::string& name : names) {
      if (name.ends_with(".hmod") || "/" + name == kIndex || "/" + name == kOrigin)
        files.push_back(absolute_path(name, folder));
    }
    return files;
  });
}

Result<Pins> Pins::read(const std::string& folder) {
  Pins pins;
  const bool has_index = file_exists(folder + kIndex);
  if (file_exists(hmod_path(folder, "default"))) {
    const auto mode = read_mode(folder, "default");
    if (!mode) return failure(mode.error());
    pins.default_ = *mode;
  } else if (!has_index) {
    return failure(folder + ": holds neither modes.json nor default.hmod");
  }
  if (has_index) {
    if (const auto index = pins.read_index(folder); !index) return failure(index.error());
  }
  if (file_exists(folder + kOrigin)) {
    const auto origin = read_origin(folder + kOrigin);
    if (!origin) return failure(origin.error());
    pins.origin_ = *origin;
  }
  return pins;
}

Result<> Pins::read_index(const std::string& folder) {
  const auto file = JsonFile::read(folder + kIndex);
  if (!file) return failure(file.error());
  for (const auto& [key, value] : file->root().items()) {
    const std::string name(trimmed(key));
    if (name.empty() || contains(name, "/")) {
      return file->failure_near(key, mlwrap::quoted(key) + " cannot be the name of a mode");
    }
    const Json patterns = value.is_string() ? Json::array({value}) : value;
    if (!patterns.is_array() || !std::ranges::all_of(patterns, &Json::is_string)) {
      return file->failure_near(key,
                                "mode " + mlwrap::quoted(key) + " needs a list of function names");
    }
    const auto mode = read_mode(folder, name);
    if (!mode && !file_exists(hmod_path(folder, name))) {
      return file->failure_near(key,
                                "mode " + mlwrap::quoted(key) + " has no file " + name + ".hmod");
    }
    if (!mode) return failure(mode.error());
    for (const Json& pattern : patterns) patterns_.add(pattern.get<std::string>(), modes_.size());
    modes_.push_back(*mode);
  }
  return {};
}

const NamedMode* Pins::find(const std::string& source, const std::string& symbol) const {
  if (const auto index = patterns_.find(source, symbol)) return &modes_[*index];
  return default_ ? &*default_ : nullptr;
}

Result<> write_pins(const std::string& folder, const std::vector<PinnedGroup>& groups,
                    const std::string& origin) {
  const auto present = make_folders(folder).and_then([&] { return Pins::files_in(folder); });
  if (!present) return failure(present.error());
  if (!present->empty()) return failure(folder + ": already holds modes; name a new folder");
  Json index = Json::object();
  for (const auto& [mode, patterns] : groups) {
    index[mode.name] = patterns;
    auto written = replace_file(hmod_path(folder, mode.name), format_hmod(mode.mode));
    if (!written) return written;
  }
  return replace_file(folder + kOrigin, origin + "\n").and_then([&] {
    return replace_file(folder + kIndex, to_text(index));
  });
}

}  // namespace mlwrap
