#include "predictor/rows.h"

#include <map>
#include <unordered_set>

#include "base/wire.h"

#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "predictor/extras/orders.h"
#include "predictor/names.h"
#include "predictor/vocabulary.h"

namespace mlwrap {
namespace {

constexpr int kRowsVersion = 1;
constexpr const char* kRowsKey = "mlwrap_rows";
// By the value of each effect.
constexpr std::string_view kEffectLetters = "-01";
constexpr int kLossDecimals = 5;
constexpr int kShareDecimals = 8;
// No line of ours is longer, and so none can nest deeply.
constexpr size_t kLongestLine = 50'000;
constexpr size_t kLongestSymbol = 1000;

Json speedups_to_json(const Speedups& speedups) {
  Json json{{"o3_loops", rounded(speedups.with_o3_loops, kLossDecimals)},
            {"orders", rounded(speedups.by_order, kLossDecimals)},
            {"loops", Json::array()}};
  for (const auto& [loop, by_factor] : speedups.loops)
    json["loops"].push_back({{"loop", loop}, {"factors", rounded(by_factor, kLossDecimals)}});
  return json;
}

Json row_to_json(const Row& row) {
  Json json{{"symbol", row.symbol.substr(0, kLongestSymbol)}, {"features", row.features.values}};
  if (row.share >= 0) json["share"] = rounded(row.share, kShareDecimals);
  json["guards"] = row.guards;
  if (!row.effects.empty()) {
    std::string letters;
    for (const Effect effect : row.effects) letters += kEffectLetters[index_of(effect)];
    json["mandatory_us"] = row.mandatory_us;
    json["step_us"] = row.step_us;
    json["effects"] = letters;
  }
  if (row.finding) {
    json["best"] = row.finding->best.values;
    json["best_loss"] = rounded(row.finding->best_loss, kLossDecimals);
    json["losses"] = rounded(row.finding->losses, kLossDecimals);
    json["tier_losses"] = rounded(row.finding->tier_losses, kLossDecimals);
  }
  if (row.speedups) json["speedups"] = speedups_to_json(*row.speedups);
  return json;
}

template <class T, size_t N>
void read_list(const Json& json, const char* key, std::array<T, N>& list) {
  const auto number = std::is_unsigned_v<T> ? &Json::is_number_unsigned : &Json::is_number;
  const Json& given = json.at(key);
  if (given.size() != N || !std::ranges::all_of(given, number)) {
    throw std::runtime_error(mlwrap::quoted(key) + " needs " + std::to_string(N) + " numbers");
  }
  given.get_to(list);
}

Speedups speedups_from_json(const Json& json) {
  Speedups speedups{json.at("orders"), {}, json.at("o3_loops")};
  const auto require_positive = [](const auto& values) {
    if (!std::ranges::all_of(values, [](float value) { return value > 0 && std::isfinite(value); }))
      throw std::runtime_error("a speed-up must be above 0");
  };
  if (speedups.by_order.size() > all_orders().size())
    throw std::runtime_error("'orders' has more numbers than there are orders");
  require_positive(speedups.by_order);
  for (const Json& loop : json.at("loops")) {
    read_list(loop, "factors", speedups.loops.emplace_back(loop.at("loop")).by_factor);
    require_positive(speedups.loops.back().by_factor);
  }
  return speedups;
}

Row row_from_json(const Json& json) {
  Row row{json.at("symbol"), {}, json.value("share", -1.0F), json.value("guards", GuardSet{})};
  read_list(json, "features", row.features.values);
  if (row.share > 1) throw std::runtime_error("'share' is above 1");
  if (json.contains("speedups")) row.speedups = speedups_from_json(json["speedups"]);
  if (!json.contains("effects")) return row;
  const std::string letters = json["effects"];
  if (letters.size() != kStepCount ||
      letters.find_first_not_of(kEffectLetters) != std::string::npos) {
    throw std::runtime_error("'effects' needs one of -, 0 and 1 for each step");
  }
  for (const char letter : letters) {
    row.effects.push_back(static_cast<Effect>(kEffectLetters.find(letter)));
  }
  row.mandatory_us = json.at("mandatory_us");
  read_list(json, "step_us", row.step_us);
  if (!json.contains("best")) return row;
  Finding& finding = row.finding.emplace();
  read_list(json, "best", finding.best.values);
  if (!std::ranges::equal(finding.best.values, kFullMode.values, std::less_equal())) {
    throw std::runtime_error("'best' has a value out of range");
  }
  finding.best_loss = json.at("best_loss");
  read_list(json, "losses", finding.losses);
  read_list(json, "tier_losses", finding.tier_losses);
  return row;
}

Program program_from_json(const Json& json) {
  if (json[kRowsKey] != kRowsVersion) {
    throw std::runtime_error("these rows need a newer mlwrap");
  }
  if (json.at("features") != feature_names() || json.at("steps") != step_names()) {
    throw std::runtime_error("the rows have other features or steps than this mlwrap");
  }
  return {json.at("program"), json.at("fixed_us"), {}, json.value("timed", false)};
}

}  // namespace

Row Row::of(const FunctionFacts& facts, const FunctionOutcome& outcome) {
  Row row{.symbol = facts.symbol.name, .features = facts.features, .guards = outcome.guards};
  if (!outcome.is_labelled()) return row;
  row.mandatory_us = outcome.mandatory_us;
  row.step_us = outcome.step_us;
  for (const StepTrace& trace : outcome.traces) row.effects.push_back(trace.effect);
  return row;
}

Row* largest_row_named(Program& program, const std::string& name) {
  auto named = program.rows | std::views::filter([&](const Row& row) {
                 return measured_name(row.symbol) == name;
               });
  const auto largest = std::ranges::max_element(
      named, {}, [](const Row& row) { return row.features[Feature::statements]; });
  return largest != named.end() ? &*largest : nullptr;
}

std::string format_rows(const Program& program) {
  std::string text = to_line({{kRowsKey, kRowsVersion},
                              {"program", program.name},
                              {"fixed_us", program.fixed_us},
                              {"timed", program.timed},
                              {"features", feature_names()},
                              {"steps", step_names()}});
  for (const Row& row : program.rows) text += to_line(row_to_json(row));
  return text;
}

std::string format_rows(Programs programs) {
  std::string text;
  for (const Program& program : programs) text += format_rows(program);
  return text;
}

std::vector<Program> merged(std::vector<Program> programs, size_t most_rows) {
  std::map<std::string, Program> by_name;
  std::unordered_set<std::string> seen;
  for (Program& program : programs) {
    for (Row& row : program.rows) {
      if (seen.size() >= most_rows ||
          !seen.insert(wire::encode(program.name, row.symbol, row.features)).second)
        continue;
      Program& whole = by_name[program.name];
      whole.name = program.name;
      whole.rows.push_back(std::move(row));
    }
  }
  return by_name | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

Result<std::vector<Program>> parse_rows(const std::string& path, std::string_view text) {
  constexpr const char* kNoRows = "not training rows; `mlwrap tune` writes them";
  std::vector<Program> programs;
  for (const auto& [number, line] : content_lines(text)) {
    if (line.size() > kLongestLine)
      return failure_at(path, number, "a row has more than 50,000 bytes");
    const Json json = Json::parse(line, nullptr, false);
    try {
      if (json.contains(kRowsKey)) {
        programs.push_back(program_from_json(json));
      } else if (programs.empty() || !json.is_object()) {
        return failure_at(path, number, programs.empty() ? kNoRows : "expected one JSON object");
      } else {
        programs.back().rows.push_back(row_from_json(json));
      }
    } catch (const std::exception& error) {
      return failure_at(path, number, cause_of(error));
    }
  }
  if (programs.empty()) return failure_at(path, 1, kNoRows);
  return programs;
}

Result<std::vector<Program>> read_rows(const std::string& path) {
  return read_file(path).and_then([&](const std::string& text) { return parse_rows(path, text); });
}

}  // namespace mlwrap
