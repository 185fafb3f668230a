#include "predictor/extras/instances.h"

#include <cmath>
#include <utility>

namespace mlwrap {
namespace {

// What an engineer would measure in a loop. A function has the features of the compile-time model.
constexpr std::array kHandWrittenForLoops{
    "value(insns)",
    "value(average_insns)",
    "value(blocks)",
    "value(depth)",
    "value(exits)",
    "value(branches)",
    "value(frequency)",
    "value(expected_iterations)",
    "value(counted)",
    "value(assumptions)",
    "value(iterations)",
    "value(most_iterations)",
    "count(mem)",
    "count(set[1: mem])",
    "count(call_insn)",
    "count(compare)",
    "count(mult | div | udiv)",
    "count(plus | minus)",
    "count(and | ior | xor | ashift | ashiftrt | lshiftrt)",
    "count(set[1: *[mode=SF] | *[mode=DF]])",
    "count(reg[invariant])",
    "count(reg[pointer])",
    "count(if_then_else[mode])",
    "max(statements: *)",
};

std::vector<float> hand_written_for(const Specimen& loop) {
  static const auto features =
      kHandWrittenForLoops |
      std::views::transform([](const char* text) { return Expression::parse(text).value(); }) |
      std::ranges::to<std::vector>();
  std::vector<float> values;
  values.reserve(features.size());
  for (const Expression& feature : features) values.push_back(value_of(feature, loop));
  return values;
}

size_t orders_tried_by_most(Programs programs) {
  std::vector<size_t> counts;
  for (const Row& row : all_rows(programs)) {
    if (row.speedups && !row.speedups->by_order.empty())
      counts.push_back(row.speedups->by_order.size());
  }
  std::ranges::sort(counts);
  return counts.empty() ? 1 : counts[counts.size() / 4];
}

}  // namespace

TreeIndex::TreeIndex(const Forest& forest) {
  for (const auto& trees : {forest.functions(), forest.loops()}) {
    for (const Specimen* tree : trees) {
      const Specimen*& known = trees_[{tree->symbol, tree->loop}];
      if (known == nullptr || known->size() < tree->size()) known = tree;
    }
  }
}

const Specimen* TreeIndex::find(const std::string& symbol, uint32_t loop) const {
  const auto found = trees_.find({symbol, loop});
  return found != trees_.end() ? found->second : nullptr;
}

Instances Instances::of(Space space, Programs programs, std::span<const TreeIndex> indices) {
  Instances all{space};
  const size_t orders = orders_tried_by_most(programs);
  const Row* last = nullptr;
  for (size_t p = 0; p < programs.size(); ++p) {
    const auto add = [&](const Row& row, uint32_t loop, std::span<const float> speedups) {
      const Specimen* tree = indices[p].find(row.symbol, loop);
      if (tree == nullptr) return;
      all.programs.push_back(p);
      all.functions.push_back(all.function_count() - (std::exchange(last, &row) == &row ? 1 : 0));
      all.trees.push_back(tree);
      all.gains.emplace_back(std::from_range, speedups | std::views::transform([](float one) {
                                                return std::log(one);
                                              }));
      all.hand_written.push_back(loop != 0
                                     ? hand_written_for(*tree)
                                     : std::vector<float>(std::from_range, row.features.values));
    };
    for (const Row& row : programs[p].rows) {
      if (!row.speedups) continue;
      if (space == Space::unrolling) {
        for (const auto& [loop, by_factor] : row.speedups->loops) add(row, loop, by_factor);
      } else if (row.speedups->by_order.size() >= orders) {
        add(row, 0, std::span(row.speedups->by_order).first(orders));
      }
    }
  }
  return all;
}

}  // namespace mlwrap
