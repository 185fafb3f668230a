#include "predictor/hmod.h"

#include "base/text.h"

namespace mlwrap {
namespace {

std::string unknown_property(const std::string& name) {
  const std::string message = "unknown property " + mlwrap::quoted(name);
  const std::string transformation = name.substr(0, name.find('.')) + ".";
  for (const PropertyRow& row : kProperties) {
    if (row.name.starts_with(transformation)) {
      return message + "; did you mean " + std::string(row.name) + "?";
    }
  }
  return message + "; `mlwrap config --properties` lists them";
}

std::optional<unsigned> parse_value(const PropertyRow& row, std::string_view text) {
  if (const auto on = parse_switch(text); on && row.max == 1) return *on ? 1 : 0;
  const auto value = parse_number<unsigned>(text);
  return value && *value <= row.max ? value : std::nullopt;
}

}  // namespace

Result<Mode> parse_hmod(const std::string& path, std::string_view text) {
  Mode mode = kFullMode;
  std::array<size_t, kProperties.size()> set_on_line{};
  for (const auto& [number, whole_line] : content_lines(text)) {
    const std::string_view line = whole_line.substr(0, whole_line.find('#'));
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      return failure_at(path, number,
                        "expected TRANSFORMATION.PROPERTY=value, found " + mlwrap::quoted(line));
    }
    const std::string name = upper_case(trimmed(line.substr(0, equals)));
    const PropertyRow* row = find_row(kProperties, name);
    if (row == nullptr) return failure_at(path, number, unknown_property(name));
    const std::string_view value_text = trimmed(line.substr(equals + 1));
    const auto value = parse_value(*row, value_text);
    if (!value) {
      return failure_at(path, number,
                        name + " takes a value from 0 to " + std::to_string(row->max) + ", not " +
                            mlwrap::quoted(value_text));
    }
    size_t& earlier = set_on_line[index_of(row->id)];
    if (earlier != 0 && mode[row->id] != *value) {
      return failure_at(path, number,
                        name + " has another value on line " + std::to_string(earlier));
    }
    earlier = number;
    mode[row->id] = *value;
  }
  return mode;
}

std::string format_hmod(const Mode& mode) {
  std::string text;
  for (const PropertyRow& row : kProperties) {
    if (mode[row.id] == row.max) continue;
    text += std::string(row.name) + "=" + std::to_string(mode[row.id]) + "\n";
  }
  return text;
}

}  // namespace mlwrap
