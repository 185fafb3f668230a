#include <print>
#include <ranges>

#include "base/json_file.h"
#include "daemon/protocol.h"
#include "predictor/hmod.h"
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

auto property_us(const FunctionOutcome& outcome) {
  std::array<uint64_t, kProperties.size()> sums{};
  for (size_t s = 0; s < kStepCount; ++s) sums[index_of(kSteps[s].property)] += outcome.step_us[s];
  return sums;
}

// Null unless the function was watched.
Json steps_that_changed(const FunctionOutcome& outcome) {
  if (outcome.traces.size() != kStepCount) return {};
  Json names = Json::array();
  for (size_t s = 0; s < kStepCount; ++s) {
    if (outcome.traces[s].effect == Effect::changed) names.push_back(kSteps[s].name());
  }
  return names;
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

Json to_json(const SliceRecord& slice) {
  const auto sizes = [](const SliceRecord::Sizes& of) {
    return Json{{"whole", of.whole}, {"needed", of.needed}, {"compiled", of.compiled}};
  };
  return {{"compiled", slice.compiled},
          {"hit", slice.hit},
          {"refusal", slice.refusal},
          {"finding_us", slice.finding_us},
          {"declarations", sizes(slice.passages)},
          {"tokens", sizes(slice.tokens)},
          {"tokens_recalled", slice.tokens_recalled}};
}

Json to_json(const std::vector<LoopOutcome>& loops) {
  Json list = Json::array();
  for (const LoopOutcome& loop : loops)
    list.push_back({{"number", loop.number}, {"line", loop.line}, {"factor", loop.factor}});
  return list;
}

void print_slice(const SliceRecord& slice) {
  if (slice.hit) std::print("Its inputs had changed, but not its slice\n");
  if (!slice.refusal.empty()) std::print("Compiled whole: {}\n", slice.refusal);
  if (slice.passages.whole == 0) return;
  std::print("Slice: needs {} of {} declarations, found in {:.1f} ms; GCC read {}\n",
             slice.passages.needed, slice.passages.whole,
             static_cast<double>(slice.finding_us) / 1000,
             slice.compiled ? slice.passages.compiled : slice.passages.whole);
}

void print_cause(std::string_view label, const Cause& cause) {
  if (!cause) return;
  std::print("{}: {}{}{}\n", label, kCounters[index_of(cause.reason)].help,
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
                         {"extras", summary_of(record.applied_mode(i).extras)},
                         {"loops", to_json(outcome.loops)},
                         {"features", by_name(kFeatures, facts.features.values)},
                         {"asking_us", outcome.asking_us},
                         {"mandatory_us", outcome.mandatory_us},
                         {"property_us", by_name(kProperties, property_us(outcome))},
                         {"changed_by", steps_that_changed(outcome)}});
  }
  return {{"source", record.source},
          {"output", record.output},
          {"time", record.unix_us / 1'000'000},
          {"hit", record.restored},
          {"miss", to_json(record.miss)},
          {"unstored", to_json(record.unstored)},
          {"slice", to_json(record.slice)},
          {"policy", kPolicies[index_of(record.policy)].name},
          {"origin", record.origin},
          {"ending", kEndings[index_of(record.ending)].name},
          {"discarded_messages", record.discarded_messages},
          {"wall_us", record.wall_us},
          {"front_end_us", record.outcome.front_end_us},
          {"early_passes_us", record.outcome.early_passes_us},
          {"functions", std::move(functions)}};
}

void print_table(const CompileRecord& record, const std::string& prefix_note) {
  const auto ms = [](uint64_t us) { return static_cast<double>(us) / 1000; };
  std::print(
      "{} -> {}\n{}, policy {}: {}\n", record.source, record.output, local_time(record.unix_us),
      kPolicies[index_of(record.policy)].name,
      record.restored ? "a hit, restored from the cache" : kEndings[index_of(record.ending)].help);
  print_cause("Missed", record.miss);
  print_cause("Not stored", record.unstored);
  if (prefix_note.empty()) print_slice(record.slice);
  if (!prefix_note.empty()) std::println("Includes: {}", prefix_note);
  if (!record.discarded_messages.empty()) {
    std::print("The discarded compile printed:\n{}\n", record.discarded_messages);
  }
  if (record.decisions.empty()) return;
  std::print("{}\n{:.1f} ms, of which front end {:.1f}, early passes and inlining {:.1f}\n\n",
             record.origin, ms(record.wall_us), ms(record.outcome.front_end_us),
             ms(record.outcome.early_passes_us));
  std::print("{:<40} {:<8} {:>8}  {}\n", "function", "mode", "ms", "reason");
  GuardSet all_guards = 0;
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    const std::string& symbol = record.facts.functions[i].symbol.name;
    const Decision& decision = record.decisions[i];
    const FunctionOutcome& outcome = record.outcome.functions[i];
    std::string reason(kReasons[index_of(decision.reason)].help);
    if (decision.share > 0) reason += std::format(" ({:.2f}% of samples)", decision.share * 100);
    if (outcome.extras != Extras{}) reason += "; " + summary_of(outcome.extras);
    if (outcome.guards != 0) {
      reason += "; guard: " + (guard_names(outcome.guards) |
                               std::views::join_with(std::string_view(", ")) |
                               std::ranges::to<std::string>());
    }
    std::print("{:<40} {:<8} {:>8.1f}  {}\n", display_name(symbol),
               decision.mode_name + (outcome.guards != 0 ? "+" : ""), ms(outcome.total_us()),
               reason);
    all_guards |= outcome.guards;
  }
  if (all_guards != 0) std::print("\n+ marks a mode to which a guard gave passes back:\n");
  for (const GuardRow& row : kGuards) {
    if ((all_guards & bit(row.id)) != 0) std::print("  {:<18}{}\n", row.name, row.help);
  }
}

// The guards are left out: they apply to pins too, and will find the same again.
Result<> export_modes(const CompileRecord& record, const std::string& folder) {
  if (record.decisions.empty()) return failure(record.source + ": its last compile chose no modes");
  PinnedGroups groups;
  for (size_t i = 0; i < record.decisions.size(); ++i) {
    Decision decision = record.ending == Ending::retried ? Decision{} : record.decisions[i];
    decision.mode.extras = record.applied_mode(i).extras;
    // The default would spread to other units, and a user's own "lean" may not be ours.
    const std::string name = (decision.reason == Reason::pin ? "pinned-" : "") + decision.mode_name;
    groups.add(name, decision.mode, record.facts.functions[i].symbol.name);
  }
  return groups.write(folder, record.origin);
}

}  // namespace

Result<> explain(const ExplainOptions& options) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  DaemonClient daemon = context->connect();
  const auto found = daemon.ask<protocol::Records>(protocol::Explain{real_path(options.file)});
  if (!found) return daemon.as_failure();
  if (found->records.empty()) {
    return failure(options.file +
                   ": no compile of it is logged; `mlwrap stats` tells why calls "
                   "were passed through");
  }
  const CompileRecord& record = found->records.front();
  if (!options.export_folder.empty()) return export_modes(record, options.export_folder);
  if (options.json) {
    Json json = to_json(record);
    json["includes"] = found->prefix_note;
    std::print("{}", to_text(json));
  } else {
    print_table(record, found->prefix_note);
  }
  return {};
}

}  // namespace mlwrap::commands
