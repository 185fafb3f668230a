#include "integrations/gcc/plugin/trees.h"

#include "integrations/gcc/plugin/block_nodes.h"
#include "integrations/gcc/plugin/rtl.h"

namespace mlwrap::plugin {
namespace {

class RtlNodes : BlockNodes {
 public:
  RtlNodes(CodeTree& tree, loop_p loop) : BlockNodes(tree) {
    tree.loop = loop->num;
    tree.line = line_of(loop);
    const std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body_in_dom_order(loop),
                                                               free);
    const std::span blocks(body.get(), loop->num_nodes);
    // A use that comes before every definition has its value from the last iteration.
    for (basic_block block : blocks)
      for_each_instruction(block, [&](rtx_insn* one) { note_definitions(one); });
    open("loop");
    describe(loop);
    for (basic_block block : blocks) {
      add_block(block, [&] {
        add_list(lists::kStatements, [&] {
          for_each_instruction(block, [&](rtx_insn* one) { add_instruction(one); });
        });
      });
    }
    close();
    join_links();
  }

 private:
  void describe(loop_p loop) {
    const niter_desc& count = *get_simple_loop_desc(loop);
    number("insns", num_loop_insns(loop));
    number("average_insns", average_num_loop_insns(loop));
    number("blocks", loop->num_nodes);
    number("depth", loop_depth(loop));
    number("exits", get_loop_exit_edges(loop).length());
    number("branches", num_loop_branches(loop));
    number("frequency", frequency_of(loop->header));
    number("expected_iterations", expected_loop_iterations(loop));
    flag("counted", count.simple_p);
    flag("assumptions", count.simple_p && count.assumptions != NULL_RTX);
    if (count.simple_p && count.const_iter)
      number("iterations", std::min<uint64_t>(count.niter, INT32_MAX));
    if (const auto most = get_max_loop_iterations_int(loop); most >= 0 && most < INT16_MAX)
      number("most_iterations", most);
  }

  void note_definitions(rtx_insn* instruction) {
    const auto note = [](rtx place, const_rtx /*setter*/, void* self) {
      auto& nodes = *static_cast<RtlNodes*>(self);
      if (REG_P(place)) nodes.definitions_[REGNO(place)] = nodes.noted_;
    };
    noted_ = instruction;
    note_stores(instruction, note, this);
  }

  void add_instruction(rtx_insn* instruction) {
    open(GET_RTX_NAME(GET_CODE(instruction)));
    known_as(key_of(instruction));
    add_expression(PATTERN(instruction), false);
    close();
    note_definitions(instruction);
  }

  void add_expression(const_rtx expression, bool is_set) {
    if (expression == NULL_RTX) {
      open("null");
      return close();
    }
    const rtx_code code = GET_CODE(expression);
    open(GET_RTX_NAME(code));
    if (GET_MODE(expression) != VOIDmode) word("mode", GET_MODE_NAME(GET_MODE(expression)));
    if (code == REG) describe_register(expression, is_set);
    if (code == MEM) flag("volatile", MEM_VOLATILE_P(expression));
    if (code == CONST_INT)
      number("value", std::clamp<int64_t>(INTVAL(expression), INT32_MIN, INT32_MAX));
    const char* format = GET_RTX_FORMAT(code);
    for (int i = 0; i < GET_RTX_LENGTH(code); ++i) {
      if (format[i] == 'e')
        add_expression(XEXP(expression, i), i == 0 && (code == SET || code == CLOBBER));
      if (format[i] != 'E' || XVEC(expression, i) == nullptr) continue;
      for (int j = 0; j < XVECLEN(expression, i); ++j)
        add_expression(XVECEXP(expression, i, j), false);
    }
    close();
  }

  void describe_register(const_rtx place, bool is_set) {
    flag("hard", HARD_REGISTER_P(place));
    flag("pointer", REG_POINTER(place));
    flag("variable", REG_USERVAR_P(place));
    if (is_set) return;
    const auto definition = definitions_.find(REGNO(place));
    flag("invariant", definition == definitions_.end());
    if (definition != definitions_.end()) link_to(key_of(definition->second));
  }

  // By register.
  std::unordered_map<unsigned, const rtx_insn*> definitions_;
  const rtx_insn* noted_ = nullptr;
};

}  // namespace

CodeTree loop_tree(loop_p loop) {
  CodeTree tree;
  const RtlNodes nodes(tree, loop);
  return tree;
}

}  // namespace mlwrap::plugin
