#include <unordered_set>
#include <vector>

#include "integrations/gcc/plugin/tail_calls.h"

// From tree-ssa-live.h, which needs a header that GCC does not install.
using live_vars_map = hash_map<int_hash<unsigned, -1U>, unsigned>;
vec<bitmap_head> compute_live_vars(function*, live_vars_map*);
bitmap live_vars_at_stmt(vec<bitmap_head>&, live_vars_map*, gimple*);
void destroy_live_vars(vec<bitmap_head>&);

namespace mlwrap::plugin {
namespace {

// What is left to do after it cannot be optimised away.
bool must_be_done(gimple* statement) {
  return is_real_call(statement) || (is_gimple_assign(statement) && gimple_store_p(statement) &&
                                     local_behind(gimple_assign_lhs(statement)) == NULL_TREE);
}

// What becomes of a call's result. What passes through memory is not followed.
struct Fate {
  bool may_be_returned = false;
  bool tested = false;
  int operations = 0;
};

Fate fate_of(tree result) {
  if (result == NULL_TREE || TREE_CODE(result) != SSA_NAME) return {result != NULL_TREE};
  Fate fate;
  auto_bitmap seen;
  auto_vec<tree> pending;
  for (pending.safe_push(result); !pending.is_empty();) {
    imm_use_iterator at;
    use_operand_p use = nullptr;
    tree value = pending.pop();
    FOR_EACH_IMM_USE_FAST(use, at, value) {
      gimple* user = USE_STMT(use);
      tree next = is_gimple_assign(user) ? gimple_assign_lhs(user) : NULL_TREE;
      if (next != NULL_TREE && !gimple_assign_single_p(user)) ++fate.operations;
      if (is_a<gphi*>(user)) next = gimple_phi_result(user);
      fate.tested |= is_a<gcond*>(user);
      fate.may_be_returned |= is_a<greturn*>(user) || local_behind(next) != NULL_TREE;
      if (next != NULL_TREE && TREE_CODE(next) == SSA_NAME &&
          bitmap_set_bit(seen, SSA_NAME_VERSION(next))) {
        pending.safe_push(next);
      }
    }
  }
  return fate;
}

// For the last effect in its block.
bool is_last_effect_on_every_path(gimple* call) {
  constexpr size_t kMostBlocks = 16;
  std::vector<basic_block> blocks{gimple_bb(call)};
  bool effect = false;
  for (size_t i = 0; i < blocks.size() && !effect; ++i) {
    for (edge way_out : blocks[i]->succs) {
      basic_block next = way_out->dest;
      if (next == EXIT_BLOCK_PTR_FOR_FN(cfun) || std::ranges::count(blocks, next) > 0) continue;
      blocks.push_back(next);
      for_each_statement(next, [&](gimple* statement) { effect |= must_be_done(statement); });
    }
    effect |= blocks.size() > kMostBlocks;
  }
  return !effect;
}

// As in `return a && f()`, `e = f(); if (e) return e; return 0` or `return (int)(long)f()`.
bool work_on_result_may_vanish(gimple* call, const Fate& fate) {
  tree result = gimple_call_lhs(call);
  return (fate.tested || (fate.may_be_returned && fate.operations > 1)) &&
         TYPE_MODE(TREE_TYPE(result)) == TYPE_MODE(TREE_TYPE(DECL_RESULT(current_function_decl))) &&
         is_last_effect_on_every_path(call);
}

// Callees are compiled before their callers, unless they call each other.
bool closes_a_cycle(gimple* call) {
  tree callee = gimple_call_fndecl(call);
  const cgraph_node* node = callee != NULL_TREE ? cgraph_node::get(callee) : nullptr;
  return callee == current_function_decl ||
         (node != nullptr && node->process && !TREE_ASM_WRITTEN(callee));
}

// The functions compiled so far in which every chain of tail calls comes to an end. A jump to one
// of them saves a frame, and no more.
std::unordered_set<unsigned>& dead_ends() {
  static std::unordered_set<unsigned> declarations;
  return declarations;
}

bool calls_a_dead_end(gimple* call) {
  tree callee = gimple_call_fndecl(call);
  return callee != NULL_TREE && dead_ends().contains(DECL_UID(callee));
}

struct End {
  gimple* call;
  // Whether work on locals in memory, or on the result, lies between the call and the exit.
  bool work_follows;
};

bool uses_local(gimple* statement) {
  return gimple_assign_single_p(statement) &&
         (local_behind(gimple_assign_lhs(statement)) != NULL_TREE ||
          local_behind(gimple_assign_rhs1(statement)) != NULL_TREE);
}

void add_if_it_may_be_a_jump(gimple* statement, bool locals_follow, std::vector<End>& ends) {
  if (!is_real_call(statement) || calls_a_dead_end(statement)) return;
  const Fate fate = fate_of(gimple_call_lhs(statement));
  const bool work = work_on_result_may_vanish(statement, fate);
  if (work || VOID_TYPE_P(TREE_TYPE(DECL_RESULT(current_function_decl))) || fate.may_be_returned) {
    ends.push_back({statement, work || locals_follow});
  }
}

// Looks back from the exit for calls after which nothing is left that must be done.
std::vector<End> find_ends() {
  std::vector<End> ends;
  auto_bitmap seen;
  std::vector<std::pair<basic_block, bool>> pending{{EXIT_BLOCK_PTR_FOR_FN(cfun), false}};
  while (!pending.empty()) {
    basic_block block = pending.back().first;
    const bool locals_below = pending.back().second;
    pending.pop_back();
    gimple* last_effect = nullptr;
    bool locals_follow = locals_below;
    for_each_statement(block, [&](gimple* statement) {
      if (must_be_done(statement)) last_effect = statement;
      locals_follow =
          last_effect == statement ? locals_below : locals_follow || uses_local(statement);
    });
    if (last_effect != nullptr) {
      add_if_it_may_be_a_jump(last_effect, locals_follow, ends);
      continue;
    }
    for (edge way_in : block->preds) {
      if (bitmap_set_bit(seen, (way_in->src->index * 2) + (locals_follow ? 1 : 0))) {
        pending.emplace_back(way_in->src, locals_follow);
      }
    }
  }
  return ends;
}

bool is_given(gimple* call, tree variable) {
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree argument = gimple_call_arg(call, i);
    if (TREE_CODE(argument) == ADDR_EXPR && local_behind(TREE_OPERAND(argument, 0)) == variable) {
      return (gimple_call_arg_flags(as_a<gcall*>(call), i) & EAF_UNUSED) == 0;
    }
  }
  return false;
}

// A call cannot be a jump while the callee might use a local that is in scope.
class Scopes {
 public:
  explicit Scopes(Locals& locals) : locals_(locals) {
    for (tree variable : locals.all()) {
      if (!may_be_aliased(variable)) continue;
      parameter_in_memory_ |= !VAR_P(variable) && locals.may_vanish(variable);
      numbers_.put(DECL_UID(variable), variables_.length());
      variables_.safe_push(variable);
    }
    by_block_ = compute_live_vars(cfun, &numbers_);
  }
  Scopes(const Scopes&) = delete;
  Scopes& operator=(const Scopes&) = delete;
  ~Scopes() { destroy_live_vars(by_block_); }

  GuardSet guards_for(gimple* call, bool work_follows) {
    bitmap in_scope = live_vars_at_stmt(by_block_, &numbers_, call);
    bool hindered = false;
    bool hopeless = false;
    for (unsigned i = 0; i < variables_.length(); ++i) {
      if (!bitmap_bit_p(in_scope, static_cast<int>(i))) continue;
      hindered = true;
      hopeless |= !locals_.is_private(variables_[i]) || is_given(call, variables_[i]);
    }
    BITMAP_FREE(in_scope);
    if (hopeless) return 0;
    if (closes_a_cycle(call)) return bit(Guard::recursion);
    if (work_follows || parameter_in_memory_) return bit(Guard::tail_call);
    return hindered ? bit(Guard::tail_call_scope) : 0;
  }

 private:
  Locals& locals_;
  auto_vec<tree> variables_;
  live_vars_map numbers_;
  vec<bitmap_head> by_block_{};
  bool parameter_in_memory_ = false;
};

}  // namespace

GuardSet tail_call_guards(Locals& locals) {
  const std::vector<End> ends = find_ends();
  if (ends.empty()) {
    tree self = current_function_decl;
    if (decl_binds_to_current_def_p(self)) dead_ends().insert(DECL_UID(self));
    return 0;
  }
  Scopes scopes(locals);
  GuardSet guards = 0;
  for (const End& end : ends) guards |= scopes.guards_for(end.call, end.work_follows);
  return guards;
}

}  // namespace mlwrap::plugin
