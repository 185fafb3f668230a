// GCC's headers for RTL, which few files need.
#pragma once

#include "integrations/gcc/plugin/gcc.h"

// clang-format off
#include <memmodel.h>
#include <rtl.h>
#include <emit-rtl.h>
#include <rtl-iter.h>
// clang-format on

namespace mlwrap::plugin {

// Visits what the program does, and so never depends on -g.
template <class Visit>
void for_each_instruction(basic_block block, Visit visit) {
  rtx_insn* instruction = nullptr;
  FOR_BB_INSNS(block, instruction) {
    if (NONDEBUG_INSN_P(instruction)) visit(instruction);
  }
}

inline uint32_t line_of(loop_p loop) {
  return LOCATION_LINE(get_loop_location(loop).get_location_t());
}

}  // namespace mlwrap::plugin
