#include <print>

#include "base/json_file.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

struct GroupRow {
  CounterGroup group;
  const char* sum_name;
  const char* reasons_name;
  const char* help;
};

constexpr std::array kGroups{
    GroupRow{CounterGroup::miss, "misses_explained", "miss_reasons", "misses, by their reasons"},
    GroupRow{CounterGroup::unstored, "unstored", "unstored_reasons",
             "results that could not be stored"},
    GroupRow{CounterGroup::bypass, "bypasses", "bypass_reasons", "calls passed through untouched"},
    GroupRow{CounterGroup::retry, "retries", "retry_reasons",
             "compiles repeated with the plain command"},
    GroupRow{CounterGroup::untuned, "untuned", "untuned_reasons",
             "compiles that might have been tuned"},
};

Json to_json(const Counters& counters) {
  Json json = Json::object();
  for (const CounterRow& row : kCounters) {
    if (row.group == CounterGroup::total) json[std::string(row.name)] = counters.get(row.id);
  }
  for (const GroupRow& group : kGroups) {
    json[group.sum_name] = counters.sum(group.group);
    Json& reasons = json[group.reasons_name] = Json::object();
    for (const CounterRow& row : kCounters) {
      if (row.group == group.group) reasons[std::string(row.name)] = counters.get(row.id);
    }
  }
  return json;
}

void print_row(std::string_view name, const std::string& value, std::string_view help) {
  std::print("{:<22}{:>10}  {}\n", name, value, help);
}

void print_table(const Counters& counters) {
  for (const CounterRow& row : kCounters) {
    if (row.group != CounterGroup::total) continue;
    const uint64_t value = counters.get(row.id);
    if (row.name.ends_with("_us")) {
      print_row(std::string(row.name.substr(0, row.name.size() - 3)) + " time",
                std::format("{:.1f} s", static_cast<double>(value) / 1e6), row.help);
    } else {
      print_row(row.name, std::to_string(value), row.help);
    }
  }
  for (const GroupRow& group : kGroups) {
    print_row(group.sum_name, std::to_string(counters.sum(group.group)), group.help);
    for (const CounterRow& row : kCounters) {
      if (row.group != group.group || counters.get(row.id) == 0) continue;
      print_row("  " + std::string(row.name), std::to_string(counters.get(row.id)), row.help);
    }
  }
}

}  // namespace

Result<> stats(const StatsOptions& options) {
  return Context::open().transform([&](const Context& context) {
    Counters counters(context.folder);
    if (options.zero) counters.zero();
    if (options.json) {
      std::print("{}", to_text(to_json(counters)));
    } else if (!options.zero) {
      print_table(counters);
    }
  });
}

}  // namespace mlwrap::commands
