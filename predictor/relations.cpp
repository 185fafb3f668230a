#include "predictor/relations.h"

namespace mlwrap {
namespace {

// Estimates travel along chains of at most so many calls, which also bounds them in cycles.
constexpr int kLongestChain = 6;
constexpr double kEntryCalls = 100;

// Each counts the calls of functions whose names have one of the topics.
constexpr std::array<std::pair<Feature, Topics>, 5> kCallsByTopic{{
    {Feature::setup_calls, topic_bit(Feature::named_setup) | topic_bit(Feature::named_teardown)},
    {Feature::error_calls, topic_bit(Feature::named_error)},
    {Feature::report_calls, topic_bit(Feature::named_report)},
    {Feature::memory_calls, topic_bit(Feature::named_memory)},
    {Feature::system_calls, topic_bit(Feature::named_system)},
}};

bool seldom_busy(const Features& features) {
  return std::ranges::any_of(
      kTopics, [&](const TopicRow& row) { return row.seldom_busy && features[row.in_name] != 0; });
}

// Each round starts from `own`, and lets `carry(call, before, after)` add what a call brings.
template <class Carry>
std::vector<double> propagate(const std::vector<double>& own, const std::vector<Call>& calls,
                              Carry carry) {
  std::vector<double> values = own;
  for (int round = 0; round < kLongestChain; ++round) {
    std::vector<double> next = own;
    for (const Call& call : calls) carry(call, values, next);
    values = std::move(next);
  }
  return values;
}

void add_unit_shares(UnitFacts& unit) {
  const auto total = [&](Feature feature, bool only_seldom_busy = false) {
    uint64_t sum = 0;
    for (const FunctionFacts& function : unit.functions) {
      if (!only_seldom_busy || seldom_busy(function.features)) sum += function.features[feature];
    }
    return sum;
  };
  const uint64_t statements = total(Feature::statements);
  const std::array<std::pair<Feature, uint32_t>, 6> shares{{
      {Feature::unit_functions, unit.functions.size()},
      {Feature::unit_loop_percent, percent(total(Feature::loop_statements), statements)},
      {Feature::unit_bit_percent, percent(total(Feature::bit_ops), statements)},
      {Feature::unit_call_percent, percent(total(Feature::calls), statements)},
      {Feature::unit_text_percent, percent(total(Feature::text_calls), total(Feature::calls))},
      {Feature::unit_quiet_percent, percent(total(Feature::statements, true), statements)},
  }};
  for (FunctionFacts& function : unit.functions) {
    for (const auto& [feature, value] : shares) function.features[feature] = value;
  }
}

}  // namespace

void count_own_name(Features& features, Topics topics) {
  for (const TopicRow& row : kTopics)
    features[row.in_name] = (topics & topic_bit(row.in_name)) != 0 ? 1 : 0;
}

void count_called_name(Features& features, Topics topics) {
  for (const auto& [feature, counted] : kCallsByTopic)
    features[feature] += (topics & counted) != 0 ? 1 : 0;
}

void add_shares(Features& features) {
  using enum Feature;
  const auto share = [&](uint64_t part) { return percent(part, features[statements]); };
  features[memory_percent] = share(features[loads] + features[stores]);
  features[branch_percent] = share(features[branches]);
  features[call_percent] = share(features[calls]);
  features[bit_percent] = share(features[bit_ops]);
  features[float_percent] = share(features[float_ops]);
  features[loop_percent] = share(features[loop_statements]);
  features[text_percent] = percent(features[text_calls], features[calls]);
}

void relate(UnitFacts& unit, const std::vector<Call>& calls) {
  std::vector<double> entries;
  std::vector<double> work;
  std::vector<bool> passes_on;
  for (const FunctionFacts& function : unit.functions) {
    const Features& features = function.features;
    const bool entry = features[Feature::exported] + features[Feature::address_taken] > 0;
    entries.push_back(entry ? kEntryCalls : 0);
    work.push_back(features[Feature::expected_work]);
    passes_on.push_back(!seldom_busy(features));
  }
  const auto reach = propagate(entries, calls, [](const Call& call, auto& before, auto& after) {
    after[call.callee] += before[call.caller] * call.frequency;
  });
  const auto busy_reach =
      propagate(entries, calls, [&](const Call& call, auto& before, auto& after) {
        if (passes_on[call.caller]) after[call.callee] += before[call.caller] * call.frequency;
      });
  const auto depth = propagate(
      std::vector<double>(work.size()), calls, [](const Call& call, auto& before, auto& after) {
        after[call.callee] = std::max(after[call.callee], before[call.caller] + call.depth);
      });
  const auto all_work = propagate(work, calls, [](const Call& call, auto& before, auto& after) {
    after[call.caller] += before[call.callee] * call.frequency;
  });

  double unit_runs = 1;
  double unit_statements = 1;
  for (size_t i = 0; i < work.size(); ++i) {
    unit_runs += reach[i] * work[i];
    unit_statements += unit.functions[i].features[Feature::statements];
  }
  for (size_t i = 0; i < work.size(); ++i) {
    Features& features = unit.functions[i].features;
    features[Feature::reach] = to_count(reach[i]);
    features[Feature::busy_reach] = to_count(busy_reach[i]);
    features[Feature::caller_depth] = to_count(depth[i]);
    features[Feature::callee_work] = to_count(all_work[i] - work[i]);
    const double runs = reach[i] * work[i] / (features[Feature::statements] + 1);
    features[Feature::relative_work] = to_count(100 * runs * unit_statements / unit_runs);
  }
  add_unit_shares(unit);
}

uint32_t to_count(double value) {
  constexpr double kMost = 1e9;
  return static_cast<uint32_t>(value < kMost ? std::max(value, 0.0) : kMost);
}

uint32_t percent(uint64_t part, uint64_t whole) {
  return part * 100 / std::max<uint64_t>(whole, 1);
}

}  // namespace mlwrap
