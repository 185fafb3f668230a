#include "integrations/gcc/plugin/fingerprint.h"

#include "integrations/gcc/plugin/rtl.h"

namespace mlwrap::plugin {
namespace {

class Hasher {
 public:
  Fingerprint of_gimple() {
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, cfun) {
      absorb(EDGE_COUNT(block->succs));
      for_each_phi(block, [&](gphi* phi) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) add(gimple_phi_arg_def(phi, i));
      });
      for_each_statement(block, [&](gimple* statement) {
        ++print_.size;
        absorb(statement->subcode);
        for (unsigned i = 0; i < gimple_num_ops(statement); ++i) add(gimple_op(statement, i));
      });
    }
    return print_;
  }

  Fingerprint of_rtl() {
    subrtx_iterator::array_type stack;
    for (rtx_insn* instruction = get_insns(); instruction != nullptr;
         instruction = NEXT_INSN(instruction)) {
      if (!NONDEBUG_INSN_P(instruction)) continue;
      ++print_.size;
      FOR_EACH_SUBRTX(part, stack, PATTERN(instruction), NONCONST) {
        if (*part == nullptr) continue;
        absorb(GET_CODE(*part));
        if (REG_P(*part)) absorb(REGNO(*part));
        if (CONST_INT_P(*part)) absorb(INTVAL(*part));
      }
    }
    return print_;
  }

 private:
  void absorb(uint64_t value) {
    print_.hash = (std::rotl(print_.hash, 5) ^ value) * 0x9e3779b97f4a7c15;
  }

  // Names, declarations and integers are shared, so their addresses stand for them.
  void add(tree operand) {
    if (operand == NULL_TREE || !EXPR_P(operand)) return absorb(std::bit_cast<uintptr_t>(operand));
    absorb(TREE_CODE(operand));
    for (int i = 0; i < TREE_OPERAND_LENGTH(operand); ++i) add(TREE_OPERAND(operand, i));
  }

  Fingerprint print_;
};

}  // namespace

Fingerprint take_fingerprint() {
  return (cfun->curr_properties & PROP_rtl) != 0 ? Hasher().of_rtl() : Hasher().of_gimple();
}

}  // namespace mlwrap::plugin
