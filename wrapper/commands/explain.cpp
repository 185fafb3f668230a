#include <fmt/chrono.h>
#include <fmt/format.h>

#include <map>
#include <numeric>

#include "base/json_file.h"
#include "daemon/protocol.h"
#include "predictor/pins.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

struct EndingRow {
  Ending id;
  std::string_view name;
  std::string_view help;
};

constexpr std::array kEndings{
    EndingRow{Ending::compiled, "compiled", "compiled"},
    EndingRow{Ending::failed, "failed", "failed with the compiler's own error"},
    EndingRow{Ending::retried, "retried",
              "repeated with the plain command, so the modes below were not used"},
    EndingRow{Ending::no_plugin, "no_plugin", "compiled without the plugin, so with no modes"},
};
static_assert(follows_its_enum(kEndings));

std::vector<std::string_view> guard_names(GuardSet guards) {
  std::vector<std::string_view> names;
  for (const GuardRow& row : kGuards) {
    if ((guards & bit(row.id)) != 0) names.push_back(row.name);
  }
  return names;
}

uint64_t total_us(const FunctionOutcome& outcome) {
  return std::accumulate(outcome.property_us.begin(), outcome.property_us.end(),
                         uint64_t{outcome.mandatory_us});
}

template <class Table, class Values>
Json by_name(const Table& table, const Values& values) {
  Json json = Json::object();
  for (const auto& row : table) json[std::string(row.name)] = values[index_of(row.id)];
  return json;
}

Json to_json(const Cause& cause) {
  return cause ? Json{{"reason", kCounters[index_of(cause.reason)].name}, {"detail", cause.detail}}
               : Json();
}

void print_cause(std::string_view label, const Cause& cause) {
  if (!cause) return;
  fmt::print("{}: {}{}{}\n", label, kCounters[index_of(cause.reason)].help,
             cause.detail.empty() ? "" : ": ", cause.detail);
}

Json to_json(const CompileRecord& record) {
  Json functions = Json::array();
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    const FunctionFacts& facts = record.facts.functions[i];
    const Decision& decision = record.decisions[i];
    const FunctionOutcome& outcome = record.outcome.functions[i];
    functions.push_back({{"name", readable_name(facts.symbol.name)},
                         {"symbol", facts.symbol.name},
                         {"mode", decision.mode_name},
                         {"reason", kReasons[index_of(decision.reason)].name},
                         {"guards", guard_names(outcome.guards)},
                         {"refused_a_pass", outcome.refused_a_pass},
                         {"profile_share", decision.share < 0 ? Json() : Json(decision.share)},
                         {"properties", by_name(kProperties, record.applied_mode(i).values)},
                         {"features", by_name(kFeatures, facts.features.values)},
                         {"mandatory_us", outcome.mandatory_us},
                         {"property_us", by_name(kProperties, outcome.property_us)}});
  }
  return {{"source", record.source},
          {"output", record.output},
          {"time", record.unix_us / 1'000'000},
          {"hit", record.restored},
          {"miss", to_json(record.miss)},
          {"unstored", to_json(record.unstored)},
          {"policy", kPolicies[index_of(record.policy)].name},
          {"origin", record.origin},
          {"ending", kEndings[index_of(record.ending)].name},
          {"discarded_messages", record.discarded_messages},
          {"wall_us", record.wall_us},
          {"front_end_us", record.outcome.front_end_us},
          {"early_passes_us", record.outcome.early_passes_us},
          {"functions", std::move(functions)}};
}

void print_table(const CompileRecord& record) {
  const auto ms = [](uint64_t us) { return static_cast<double>(us) / 1000; };
  fmt::print(
      "{} -> {}\n{:%F %T}, policy {}: {}\n", record.source, record.output,
      fmt::localtime(static_cast<time_t>(record.unix_us / 1'000'000)),
      kPolicies[index_of(record.policy)].name,
      record.restored ? "a hit, restored from the cache" : kEndings[index_of(record.ending)].help);
  print_cause("Missed", record.miss);
  print_cause("Not stored", record.unstored);
  if (!record.discarded_messages.empty()) {
    fmt::print("The discarded compile printed:\n{}\n", record.discarded_messages);
  }
  if (record.decisions.empty()) return;
  fmt::print("{}\n{:.1f} ms, of which front end {:.1f}, early passes and inlining {:.1f}\n\n",
             record.origin, ms(record.wall_us), ms(record.outcome.front_end_us),
             ms(record.outcome.early_passes_us));
  fmt::print("{:<40} {:<8} {:>8}  {}\n", "function", "mode", "ms", "reason");
  GuardSet all_guards = 0;
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    const std::string& symbol = record.facts.functions[i].symbol.name;
    const Decision& decision = record.decisions[i];
    const FunctionOutcome& outcome = record.outcome.functions[i];
    std::string reason(kReasons[index_of(decision.reason)].help);
    if (decision.share > 0) reason += fmt::format(" ({:.2f}% of samples)", decision.share * 100);
    if (outcome.guards != 0) {
      reason += fmt::format("; guard: {}", fmt::join(guard_names(outcome.guards), ", "));
    }
    fmt::print("{:<40} {:<8} {:>8.1f}  {}\n",
               readable_name(symbol) + symbol.substr(without_clone_suffix(symbol).size()),
               decision.mode_name + (outcome.guards != 0 ? "+" : ""), ms(total_us(outcome)),
               reason);
    all_guards |= outcome.guards;
  }
  if (all_guards != 0) fmt::print("\n+ marks a mode to which a guard gave passes back:\n");
  for (const GuardRow& row : kGuards) {
    if ((all_guards & bit(row.id)) != 0) fmt::print("  {:<18}{}\n", row.name, row.help);
  }
}

// The guards are left out: they apply to pins too, and will find the same again.
Result<> export_modes(const CompileRecord& record, const std::string& folder) {
  if (record.decisions.empty()) return failure(record.source + ": its last compile chose no modes");
  std::map<std::string, PinnedGroup> by_name;
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    const Decision decision = record.ending == Ending::retried ? Decision{} : record.decisions[i];
    // The default would spread to other units, and a user's own "lean" may not be ours.
    const std::string name = (decision.reason == Reason::pin ? "pinned-" : "") + decision.mode_name;
    by_name[name].mode = {name, decision.mode};
    by_name[name].patterns.push_back(record.facts.functions[i].symbol.name);
  }
  std::vector<PinnedGroup> groups;
  groups.reserve(by_name.size());
  for (auto& [name, group] : by_name) groups.push_back(std::move(group));
  return write_pins(folder, groups, record.origin);
}

}  // namespace

Result<> explain(const ExplainOptions& options) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  DaemonClient daemon = context->connect();
  const auto found = daemon.ask<protocol::Records>(protocol::Explain{real_path(options.file)});
  if (!found) return daemon_failure(daemon);
  if (found->records.empty()) {
    return failure(options.file +
                   ": no compile of it is logged; `mlwrap stats` tells why calls "
                   "were passed through");
  }
  const CompileRecord& record = found->records.front();
  if (!options.export_folder.empty()) return export_modes(record, options.export_folder);
  if (options.json) {
    fmt::print("{}", to_text(to_json(record)));
  } else {
    print_table(record);
  }
  return {};
}

}  // namespace mlwrap::commands
