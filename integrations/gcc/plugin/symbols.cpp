#include "integrations/gcc/plugin/symbols.h"

#include "integrations/gcc/plugin/dead_paths.h"

namespace mlwrap::plugin {
namespace {

// How many tables deep, and through how many entries, a pointer is followed before the worst is
// assumed.
constexpr int kDeepestTable = 3;
constexpr int kMostEntries = 4096;

// GCC expands these itself, or requires them of every environment.
bool is_always_present(tree function) {
  if (!fndecl_built_in_p(function, BUILT_IN_NORMAL)) return false;
  const built_in_function code = DECL_FUNCTION_CODE(function);
  return code == BUILT_IN_MEMCPY || code == BUILT_IN_MEMMOVE || code == BUILT_IN_MEMSET ||
         code == BUILT_IN_MEMCMP || code == BUILT_IN_TRAP || is_simple_builtin(function);
}

bool may_be_missing(tree declaration, int depth, int& entries) {
  if (!VAR_OR_FUNCTION_DECL_P(declaration) || is_named_already(declaration)) return false;
  if (DECL_EXTERNAL(declaration)) return VAR_P(declaration) || !is_always_present(declaration);
  // By now every function of the unit is sure to be emitted, but a table only if it is named.
  varpool_node* table =
      VAR_P(declaration) && TREE_STATIC(declaration) ? varpool_node::get(declaration) : nullptr;
  if (table == nullptr || !table->can_remove_if_no_refs_p()) return false;
  ipa_ref* entry = nullptr;
  for (unsigned i = 0; table->iterate_reference(i, entry) != nullptr; ++i) {
    ++entries;
    if (depth == kDeepestTable || entries > kMostEntries ||
        may_be_missing(entry->referred->decl, depth + 1, entries))
      return true;
  }
  return false;
}

// The blocks that can run whichever way each of the branches goes.
void mark_surely_live(const_bitmap branches, bitmap live) {
  calculate_dominance_info(CDI_POST_DOMINATORS);
  auto_vec<basic_block> pending;
  const auto reach = [&](basic_block block) {
    if (block != nullptr && bitmap_set_bit(live, block->index)) pending.safe_push(block);
  };
  for (reach(ENTRY_BLOCK_PTR_FOR_FN(cfun)); !pending.is_empty();) {
    basic_block block = pending.pop();
    if (bitmap_bit_p(branches, block->index)) {
      reach(get_immediate_dominator(CDI_POST_DOMINATORS, block));
    } else {
      for (edge way_out : block->succs) reach(way_out->dest);
    }
  }
  free_dominance_info(CDI_POST_DOMINATORS);
}

bool collect(gimple* /*statement*/, tree base, tree /*reference*/, void* symbols) {
  tree declaration = get_base_address(base);
  if (declaration != NULL_TREE && plugin::may_be_missing(declaration)) {
    static_cast<hash_set<tree>*>(symbols)->add(declaration);
  }
  return false;
}

void collect_from(gimple* statement, hash_set<tree>* symbols) {
  walk_stmt_load_store_addr_ops(statement, symbols, collect, collect, collect);
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee != NULL_TREE) collect(statement, callee, callee, symbols);
}

}  // namespace

bool is_unknown_function(tree function) {
  const cgraph_node* node = cgraph_node::get(function);
  return !fndecl_built_in_p(function) && DECL_EXTERNAL(function) &&
         (node == nullptr || !node->definition);
}

// With a section for each function, the linker may yet drop the earlier use.
bool is_named_already(tree declaration) {
  return flag_function_sections == 0 && DECL_ASSEMBLER_NAME_SET_P(declaration) &&
         TREE_SYMBOL_REFERENCED(DECL_ASSEMBLER_NAME_RAW(declaration));
}

bool may_be_missing(tree declaration) {
  int entries = 0;
  return may_be_missing(declaration, 0, entries);
}

bool missing_symbol_lies_on_dead_paths() {
  std::set<tree> live;
  std::set<tree> dead;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    hash_set<tree> symbols;
    for_each_statement(block, [&](gimple* statement) { collect_from(statement, &symbols); });
    std::set<tree>* kind = nullptr;
    for (tree symbol : symbols) {
      if (live.contains(symbol)) continue;
      if (kind == nullptr) kind = no_path_leads_to(block) ? &dead : &live;
      kind->insert(symbol);
    }
  }
  return !std::ranges::includes(live, dead);
}

bool missing_symbol_depends_on(const_bitmap branches) {
  auto_bitmap live;
  mark_surely_live(branches, live);
  hash_set<tree> sure;
  hash_set<tree> unsure;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, cfun) {
    for_each_phi(block, [&](gphi* phi) {
      walk_stmt_load_store_addr_ops(phi, &unsure, nullptr, nullptr, collect);
    });
    for_each_statement(block, [&](gimple* statement) {
      // What only computes a value dies with the last use of it, wherever it stands.
      const bool stays = bitmap_bit_p(live, block->index) && gimple_has_side_effects(statement);
      hash_set<tree>* symbols = stays ? &sure : &unsure;
      collect_from(statement, symbols);
    });
  }
  for (tree symbol : unsure) {
    if (!sure.contains(symbol)) return true;
  }
  return false;
}

}  // namespace mlwrap::plugin
