// What the trees of GIMPLE and of RTL have in common: blocks and their edges.
#pragma once

#include "predictor/generated/code_tree.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

class BlockNodes : protected CodeTreeBuilder {
 protected:
  explicit BlockNodes(CodeTree& tree) : CodeTreeBuilder(tree) {
    tree.symbol = symbol_of(current_function_decl).name;
  }

  static uintptr_t key_of(const void* object) { return std::bit_cast<uintptr_t>(object); }

  // How often it runs in 100 calls of the function, by static estimates.
  static int64_t frequency_of(basic_block block) {
    return (block->count.to_sreal_scale(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) * 100).to_int();
  }

  template <class Fill>
  void add_list(std::string_view kind, Fill fill) {
    open(kind);
    fill();
    close();
  }

  // `fill` adds the lists between the edges.
  template <class Fill>
  void add_block(basic_block block, Fill fill) {
    open("block");
    known_as(key_of(block));
    number("frequency", frequency_of(block));
    number("depth", bb_loop_depth(block));
    flag("header", heads_a_loop(block));
    add_list(lists::kPredecessors, [&] {
      for (edge way : block->preds) add_edge(way, way->src);
    });
    fill();
    add_list(lists::kSuccessors, [&] {
      for (edge way : block->succs) add_edge(way, way->dest);
    });
    close();
  }

 private:
  static bool heads_a_loop(basic_block block) {
    return block->loop_father != nullptr && block->loop_father->header == block;
  }

  void add_edge(edge way, basic_block other_end) {
    static constexpr std::array<std::pair<int, std::string_view>, 5> kFlags{
        {{EDGE_FALLTHRU, "fallthru"},
         {EDGE_TRUE_VALUE, "if_true"},
         {EDGE_FALSE_VALUE, "if_false"},
         {EDGE_ABNORMAL, "abnormal"},
         {EDGE_EH, "exception"}}};
    open("edge");
    link_to(key_of(other_end));
    for (const auto& [bit, name] : kFlags) flag(name, (way->flags & bit) != 0);
    const auto* from = way->src->loop_father;
    const bool inside = from == nullptr || flow_bb_inside_loop_p(from, way->dest);
    flag("exit", !inside);
    flag("back", from != nullptr && from->header == way->dest);
    if (way->probability.initialized_p())
      number("percent", way->probability.to_reg_br_prob_base() * 100 / REG_BR_PROB_BASE);
    close();
  }
};

}  // namespace mlwrap::plugin
