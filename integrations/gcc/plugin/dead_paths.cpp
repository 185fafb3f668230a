// Walks back from the block along each path, and gathers what the branches on it must have found.
// A phi renames a value on the way, and a definition is the last word on it.
#include "integrations/gcc/plugin/dead_paths.h"

namespace mlwrap::plugin {
namespace {

// Past these, a path counts as possible. They keep the search linear in the size of the function.
constexpr int kLongestPath = 32;
constexpr int kMostSteps = 512;
constexpr int kMostStoresBetween = 16;

// `value`, compared by `code` with `bound`.
struct Fact {
  tree value;
  tree_code code;
  HOST_WIDE_INT bound;

  [[nodiscard]] bool allows(HOST_WIDE_INT number) const {
    const bool below = code == LT_EXPR || code == LE_EXPR || code == NE_EXPR;
    const bool above = code == GT_EXPR || code == GE_EXPR || code == NE_EXPR;
    if (number == bound) return code == EQ_EXPR || code == LE_EXPR || code == GE_EXPR;
    return number < bound ? below : above;
  }

  // If any number suits both, one at or beside a bound does.
  [[nodiscard]] bool contradicts(const Fact& other) const {
    const auto suits = [&](HOST_WIDE_INT number) { return allows(number) && other.allows(number); };
    return value == other.value &&
           std::ranges::none_of(std::array{bound - 1, bound, bound + 1, other.bound - 1,
                                           other.bound, other.bound + 1},
                                suits);
  }
};

using Facts = std::vector<Fact>;

std::optional<Fact> fact(tree value, tree_code code, tree bound) {
  if (bound == NULL_TREE || !tree_fits_shwi_p(bound)) return std::nullopt;
  const HOST_WIDE_INT number = tree_to_shwi(bound);
  if (number == HOST_WIDE_INT_MIN || number == HOST_WIDE_INT_MAX) return std::nullopt;
  return Fact{uncopied(value), code, number};
}

// Null if that is not known.
tree last_stored_for(gimple* load) {
  tree place = gimple_assign_rhs1(load);
  tree memory = gimple_vuse(load);
  for (int stores = 0; memory != NULL_TREE && stores < kMostStoresBetween; ++stores) {
    gimple* store = SSA_NAME_DEF_STMT(memory);
    if (!is_gimple_assign(store)) break;
    if (operand_equal_p(gimple_assign_lhs(store), place)) return gimple_assign_rhs1(store);
    memory = gimple_vuse(store);
  }
  return NULL_TREE;
}

std::optional<Fact> fact_from(gimple* definition) {
  if (!is_gimple_assign(definition)) return std::nullopt;
  tree value = gimple_assign_lhs(definition);
  if (gimple_assign_load_p(definition)) return fact(value, EQ_EXPR, last_stored_for(definition));
  const tree_code code = gimple_assign_rhs_code(definition);
  if (code != MIN_EXPR && code != MAX_EXPR) return std::nullopt;
  return fact(value, code == MIN_EXPR ? LE_EXPR : GE_EXPR, gimple_assign_rhs2(definition));
}

std::optional<Fact> fact_from(edge way) {
  auto* test = safe_dyn_cast<gcond*>(last_nondebug_stmt(way->src));
  if (test == nullptr || TREE_CODE(gimple_cond_lhs(test)) != SSA_NAME) return std::nullopt;
  const tree_code code = gimple_cond_code(test);
  const bool taken = (way->flags & EDGE_TRUE_VALUE) != 0;
  return fact(gimple_cond_lhs(test), taken ? code : invert_tree_comparison(code, false),
              gimple_cond_rhs(test));
}

// In terms of what a flag was made from: after `int flag = n > 1`, `flag != 0` says `n > 1`.
Fact restated(Fact one) {
  for (gimple* source = nullptr; is_gimple_assign(source = SSA_NAME_DEF_STMT(one.value));) {
    tree operand = gimple_assign_rhs1(source);
    const tree_code code = gimple_assign_rhs_code(source);
    if (TREE_CODE(operand) != SSA_NAME) break;
    std::optional<Fact> next;
    if (CONVERT_EXPR_CODE_P(code) && TREE_CODE(TREE_TYPE(operand)) == BOOLEAN_TYPE) {
      next = Fact{uncopied(operand), one.code, one.bound};
    } else if (TREE_CODE_CLASS(code) == tcc_comparison && one.allows(0) != one.allows(1)) {
      next = fact(operand, one.allows(1) ? code : invert_tree_comparison(code, false),
                  gimple_assign_rhs2(source));
    }
    if (!next) break;
    one = *next;
  }
  return one;
}

// False if it contradicts one of the others.
bool add(Facts& facts, const std::optional<Fact>& next) {
  if (!next) return true;
  facts.push_back(restated(*next));
  return std::ranges::none_of(facts,
                              [&](const Fact& old) { return old.contradicts(facts.back()); });
}

// What must hold above the edge, given what must hold at the end of the block below it.
std::optional<Facts> carry_up(const Facts& below, edge way) {
  Facts above;
  for (Fact one : below) {
    gimple* definition = SSA_NAME_DEF_STMT(one.value);
    if (gimple_bb(definition) == way->dest) {
      auto* phi = dyn_cast<gphi*>(definition);
      tree source = phi != nullptr ? PHI_ARG_DEF_FROM_EDGE(phi, way) : NULL_TREE;
      if (source == NULL_TREE || TREE_CODE(source) != SSA_NAME) {
        const auto known =
            phi != nullptr ? fact(one.value, EQ_EXPR, source) : fact_from(definition);
        if (known && known->contradicts(one)) return std::nullopt;
        continue;
      }
      one.value = uncopied(source);
    }
    if (!add(above, one)) return std::nullopt;
  }
  return add(above, fact_from(way)) ? std::optional(std::move(above)) : std::nullopt;
}

bool can_reach(basic_block block, const Facts& facts, int length, int& steps) {
  if (block == ENTRY_BLOCK_PTR_FOR_FN(cfun) || length == kLongestPath) return true;
  for (edge way : block->preds) {
    if (++steps > kMostSteps) return true;
    const auto above = carry_up(facts, way);
    if (above && can_reach(way->src, *above, length + 1, steps)) return true;
  }
  return false;
}

}  // namespace

bool no_path_leads_to(basic_block block) {
  int steps = 0;
  return !can_reach(block, {}, 0, steps);
}

}  // namespace mlwrap::plugin
