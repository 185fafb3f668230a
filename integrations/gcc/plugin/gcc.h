// GCC's headers, in the one order in which they compile. They poison names that the standard
// library uses, so those of its headers that the plugin needs come first.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <sstream>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/frame.h"
#include "predictor/unit.h"
#include "predictor/words.h"

// clang-format off
#include <gcc-plugin.h>
#include <bversion.h>
#include <tree.h>
#include <c-family/c-common.h>
#include <tree-pass.h>
#include <context.h>
#include <pass_manager.h>
#include <function.h>
#include <basic-block.h>
#include <stringpool.h>
#include <attribs.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <ssa.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <fold-const.h>
#include <internal-fn.h>
#include <opts.h>
#include <output.h>
#include <target.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <varasm.h>
#include <builtins.h>
#include <c-family/c-pragma.h>
#include <file-prefix-map.h>
#include <langhooks.h>
#include <sreal.h>
// clang-format on

#include "integrations/gcc/plugin/older_gcc.h"

namespace mlwrap::plugin {

// Visits what the program does, and so never depends on -g.
template <class Visit>
void for_each_statement(basic_block block, Visit visit) {
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    gimple* statement = gsi_stmt(at);
    const auto code = gimple_code(statement);
    if (code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_PREDICT ||
        code == GIMPLE_NOP || gimple_clobber_p(statement)) {
      continue;
    }
    visit(statement);
  }
}

// Visits the phi nodes that merge values, not those that merge memory.
template <class Visit>
void for_each_phi(basic_block block, Visit visit) {
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
    if (!virtual_operand_p(gimple_phi_result(at.phi()))) visit(at.phi());
  }
}

// Inlining leaves copies of values behind, which no pass has removed when the guards look.
inline tree uncopied(tree value) {
  while (TREE_CODE(value) == SSA_NAME && gimple_assign_ssa_name_copy_p(SSA_NAME_DEF_STMT(value))) {
    value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
  }
  return value;
}

// A call that the compiler cannot replace by a few instructions.
inline bool is_real_call(gimple* statement) {
  return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
         !gimple_call_builtin_p(statement, BUILT_IN_NORMAL);
}

inline Symbol symbol_of(tree declaration) {
  // Asking for a name that is not set would make one, and could change the object.
  tree name = DECL_ASSEMBLER_NAME_SET_P(declaration) ? DECL_ASSEMBLER_NAME_RAW(declaration)
                                                     : DECL_NAME(declaration);
  const char* text = name != NULL_TREE ? IDENTIFIER_POINTER(name) : "";
  return {text[0] == '*' ? text + 1 : text, TREE_PUBLIC(declaration) == 0};
}

inline bool has_attribute(tree declaration, const char* name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(declaration)) != NULL_TREE;
}

}  // namespace mlwrap::plugin
