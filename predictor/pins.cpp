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
      .transform([&](const Mode& mode) { return NamedMode{name, mode}; });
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
  return names_in_folder(folder).transform([&](const std::vector<std::string>& names) {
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

void PinnedGroups::add(const std::string& name, const Mode& mode, const std::string& pattern) {
  auto& namesakes = groups_[name];
  const auto [entry, is_new] = namesakes.try_emplace(mode);
  if (is_new)
    entry->second.name =
        name + (namesakes.size() > 1 ? "-" + std::to_string(namesakes.size()) : "");
  entry->second.patterns.push_back(pattern);
}

Result<> PinnedGroups::write(const std::string& folder, const std::string& origin) const {
  const auto present = make_folders(folder).and_then([&] { return Pins::files_in(folder); });
  if (!present) return failure(present.error());
  if (!present->empty()) return failure(folder + ": already holds modes; name a new folder");
  Result<> written;
  const auto save = [&](const std::string& path, const std::string& text) {
    if (written) written = replace_file(path, text);
  };
  Json index = Json::object();
  for (const auto& [name, namesakes] : groups_) {
    for (const auto& [mode, group] : namesakes) {
      index[group.name] = group.patterns;
      save(hmod_path(folder, group.name), format_hmod(mode));
    }
  }
  if (default_) save(hmod_path(folder, "default"), format_hmod(*default_));
  if (!origin.empty()) save(folder + kOrigin, origin + "\n");
  save(folder + kIndex, to_text(index));
  return written;
}

Result<> PinnedGroups::write_over(const std::string& base, const std::string& folder) const {
  const auto files = write(folder).and_then([&] { return Pins::files_in(base); });
  if (!files) return failure(files.error());
  const auto is_replaced = [&](std::string_view name) {
    return std::ranges::any_of(groups_,
                               [&](const auto& ours) { return name.starts_with(ours.first); });
  };
  for (const std::string& file : *files) {
    if (is_replaced(name_of(file))) continue;
    const std::string copy = absolute_path(std::string(name_of(file)), folder);
    auto text = read_file(file);
    if (text && file.ends_with(kIndex)) {
      const auto ours = JsonFile::read(copy);
      const auto theirs = JsonFile::parse(file, *text);
      if (!ours || !theirs) return failure(ours ? theirs.error() : ours.error());
      Json index = ours->root();
      for (const auto& [name, patterns] : theirs->root().items()) {
        if (!is_replaced(name)) index[name] = patterns;
      }
      text = to_text(index);
    }
    auto copied =
        text.and_then([&](const std::string& bytes) { return replace_file(copy, bytes); });
    if (!copied) return copied;
  }
  return {};
}

}  // namespace mlwrap
