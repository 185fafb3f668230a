#include "base/json_file.h"

#include <algorithm>
#include <set>

#include <cmath>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap {

Result<JsonFile> JsonFile::parse(std::string path, std::string text) {
  JsonFile file(std::move(path), std::move(text));
  if (content_lines(file.text_).empty()) return file;

  // The library finds a key by a linear search.
  constexpr size_t kMostKeys = 2000;
  std::vector<std::set<std::string>> keys(kMaxDepth + 2);
  std::optional<std::string> repeated;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxDepth) throw std::length_error("nested more than 32 deep");
    if (event == Json::parse_event_t::object_start) keys[depth + 1].clear();
    if (event == Json::parse_event_t::key && !keys[depth].insert(value).second) repeated = value;
    if (keys[depth].size() > kMostKeys)
      throw std::length_error("an object has more than 2,000 keys");
    return true;
  };
  try {
    file.root_ =
        Json::parse(file.text_, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const std::string message = error.what();
    return failure_at(file.path_, file.line_at(error.byte - 1),
                      message.substr(message.find(": ") + 2, 200));
  } catch (const std::exception& error) {
    return failure_at(file.path_, 1, error.what());
  }
  if (repeated) {
    return failure_at(file.path_, file.line_at(file.text_.rfind(Json(*repeated).dump())),
                      "the key " + mlwrap::quoted(*repeated) + " appears twice");
  }
  if (!file.root_.is_object()) return failure_at(file.path_, 1, "expected an object: {...}");
  return file;
}

Result<JsonFile> JsonFile::read(const std::string& path) {
  return read_file(path).and_then([&](std::string text) { return parse(path, std::move(text)); });
}

std::unexpected<std::string> JsonFile::failure_near(const std::string& word,
                                                    const std::string& cause) const {
  return failure_at(path_, line_at(text_.find(Json(word).dump())), cause);
}

size_t JsonFile::line_at(size_t offset) const {
  if (offset == std::string::npos) return 1;
  return 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
}

std::string to_text(const Json& value) {
  return value.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

namespace {

void append_table(const Json& value, const std::string& indent, std::string& text) {
  const auto flat = [](const Json& item) {
    return !item.is_object() && std::ranges::none_of(item, &Json::is_structured);
  };
  if (!value.is_structured() || value.empty() ||
      (value.is_array() && std::ranges::all_of(value, flat))) {
    text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  char separator = value.is_array() ? '[' : '{';
  for (const auto& [key, item] : value.items()) {
    text += std::exchange(separator, ',') + indent + "  ";
    if (value.is_object()) text += Json(key).dump() + ": ";
    append_table(item, indent + "  ", text);
  }
  text += indent + (value.is_array() ? ']' : '}');
}

}  // namespace

std::string to_table_text(const Json& value) {
  std::string text;
  append_table(value, "\n", text);
  return text + "\n";
}

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string cause_of(const std::exception& error) {
  const std::string_view text = error.what();
  return std::string(trimmed(text.substr(text.starts_with('[') ? text.find(']') + 1 : 0)));
}

double rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return (std::round(value * scale) / scale) + 0.0;  // The sum turns -0 into 0.
}

}  // namespace mlwrap
