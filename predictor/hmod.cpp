#include "predictor/hmod.h"

#include <format>
#include <map>
#include <ranges>

#include "base/text.h"
#include "predictor/extras/orders.h"

namespace mlwrap {
namespace {

constexpr std::string_view kFactor = kExtraProperties[0].name;
constexpr std::string_view kOrder = kExtraProperties[2].name;
constexpr std::string_view kLevel = kExtraProperties[3].name;
constexpr std::string_view kLearned = "learned";

std::string unknown_property(const std::string& name) {
  const std::string transformation = name.substr(0, name.find('.')) + ".";
  std::string similar;
  const auto consider = [&](std::string_view other) {
    if (other.starts_with(transformation)) (similar += similar.empty() ? "" : " or ") += other;
  };
  for (const PropertyRow& row : kProperties) consider(row.name);
  for (const ExtraPropertyRow& row : kExtraProperties) consider(row.name);
  return "unknown property " + mlwrap::quoted(name) +
         (similar.empty() ? "; `mlwrap config --properties` lists them"
                          : "; did you mean " + similar + "?");
}

Result<uint8_t> parse_value(const std::string& name, std::string_view text, unsigned least,
                            unsigned most) {
  if (const auto on = parse_switch(text); on && most == 1) return *on ? 1 : 0;
  const auto value = parse_number<unsigned>(text);
  if (value && *value >= least && *value <= most) return *value;
  return failure(std::format("{} takes a value from {} to {}, not {}", name, least, most,
                             mlwrap::quoted(text)));
}

Result<> set_loop_factor(Extras& extras, const std::string& name, std::string_view text) {
  const auto loop = parse_number<uint32_t>(std::string_view(name).substr(kFactor.size() + 1));
  if (!loop || *loop == 0) return failure(name + " must end in a loop's number, from 1");
  return parse_value(name, text, 0, kLargestFactor).transform([&](uint8_t factor) {
    auto& factors = extras.loop_factors;
    auto place = std::ranges::lower_bound(factors, *loop, {}, &LoopFactor::loop);
    if (place == factors.end() || place->loop != *loop) place = factors.insert(place, {*loop});
    place->factor = factor;
  });
}

Result<> set(Mode& mode, const std::string& name, std::string_view text) {
  Extras& extras = mode.extras;
  const bool learned = lower_case(text) == kLearned;
  if (const PropertyRow* row = find_row(kProperties, name))
    return parse_value(name, text, 0, row->max).transform([&](uint8_t to) { mode[row->id] = to; });
  if (name == kLevel)
    return parse_value(name, text, 2, 3).transform([&](uint8_t to) {
      extras.loops_as_at_o3 = to == 3;
    });
  if (name == kFactor) {
    extras.learned_factors = learned;
    if (learned) return {};
    return parse_value(name, text, 0, kLargestFactor)
        .transform([&](uint8_t to) { extras.factor = to; })
        .transform_error(
            [](const std::string& cause) { return cause + "; it also takes `learned`"; });
  }
  if (name == kOrder) {
    extras.learned_order = learned;
    if (learned) return {};
    return parse_order(text)
        .transform([&](PhaseOrder order) { extras.order = std::move(order); })
        .transform_error([&](const std::string& cause) { return name + ": " + cause; });
  }
  if (name.starts_with(std::string(kFactor) + ".")) return set_loop_factor(extras, name, text);
  return failure(unknown_property(name));
}

std::vector<std::string> lines_of(const Extras& extras) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view name, const auto& value) {
    lines.push_back(std::format("{}={}", name, value));
  };
  if (extras.loops_as_at_o3) add(kLevel, 3);
  if (extras.learned_order) add(kOrder, kLearned);
  if (!extras.order.empty()) add(kOrder, format_order(extras.order));
  if (extras.learned_factors) add(kFactor, kLearned);
  if (extras.factor != kOwnFactor) add(kFactor, extras.factor);
  for (const auto& [loop, factor] : extras.loop_factors)
    add(std::format("{}.{}", kFactor, loop), factor);
  return lines;
}

}  // namespace

Result<Mode> parse_hmod(const std::string& path, std::string_view text) {
  Mode mode = kFullMode;
  std::map<std::string, size_t> set_on_line;
  for (const auto& [number, whole_line] : content_lines(text)) {
    const std::string_view line = whole_line.substr(0, whole_line.find('#'));
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      return failure_at(path, number,
                        "expected TRANSFORMATION.PROPERTY=value, found " + mlwrap::quoted(line));
    }
    const std::string name = upper_case(trimmed(line.substr(0, equals)));
    const auto [earlier, is_new] = set_on_line.try_emplace(name, number);
    const auto before = is_new ? std::nullopt : std::optional(mode);
    if (const auto done = set(mode, name, trimmed(line.substr(equals + 1))); !done)
      return failure_at(path, number, done.error());
    if (before && before != mode)
      return failure_at(path, number,
                        std::format("{} has another value on line {}", name, earlier->second));
  }
  return mode;
}

std::string format_hmod(const Mode& mode) {
  std::string text;
  for (const PropertyRow& row : kProperties) {
    if (mode[row.id] == row.max) continue;
    text += std::string(row.name) + "=" + std::to_string(mode[row.id]) + "\n";
  }
  for (const std::string& line : lines_of(mode.extras)) text += line + "\n";
  return text;
}

std::string summary_of(const Extras& extras) {
  return lines_of(extras) | std::views::join_with(' ') | std::ranges::to<std::string>();
}

}  // namespace mlwrap
