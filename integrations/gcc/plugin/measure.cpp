#include "integrations/gcc/plugin/measure.h"

#include "predictor/relations.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {
namespace {

constexpr double kUnlikelyFrequency = 0.05;

// What the measuring of a unit's functions shares.
struct Survey {
  std::unordered_map<const cgraph_node*, size_t> places;
  std::unordered_map<tree, Topics> topics_by_name;
  std::vector<Call> calls;

  Topics topics(tree declaration) {
    tree name = DECL_NAME(declaration);
    if (name == NULL_TREE) return 0;
    const auto [entry, is_new] = topics_by_name.try_emplace(name);
    if (is_new) entry->second = topics_of(IDENTIFIER_POINTER(name));
    return entry->second;
  }
};

// Where a body stands within the function that it ends up in.
struct Site {
  unsigned depth = 0;
  double frequency = 1;
};

// A clone has no body of its own until its turn comes.
function* body_of(cgraph_node* node) {
  while (DECL_STRUCT_FUNCTION(node->decl) == nullptr && node->clone_of != nullptr) {
    node = node->clone_of;
  }
  function* body = DECL_STRUCT_FUNCTION(node->decl);
  return body != nullptr && body->cfg != nullptr ? body : nullptr;
}

Site site_of(basic_block block, function* body, const Site& outer) {
  const profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(body)->count;
  return {outer.depth + (block->loop_father != nullptr ? loop_depth(block->loop_father) : 0),
          outer.frequency * block->count.to_sreal_scale(entry).to_double()};
}

bool is_string_literal(tree argument) {
  return TREE_CODE(argument) == ADDR_EXPR &&
         TREE_CODE(get_base_address(TREE_OPERAND(argument, 0))) == STRING_CST;
}

class Meter {
 public:
  Meter(cgraph_node* root, Survey& survey) : root_(root), survey_(survey) {}

  FunctionFacts run() {
    add_body(root_, Site{});
    add_declaration();
    add_shares(features_);
    features_[Feature::unlikely_percent] =
        percent(unlikely_statements_, features_[Feature::statements]);
    features_[Feature::expected_work] = to_count(work_);
    return {symbol_of(root_->decl), attribute(), std::move(inlined_), features_};
  }

 private:
  void count(Feature feature, bool when = true) { features_[feature] += when ? 1 : 0; }

  [[nodiscard]] Attribute attribute() const {
    if (has_attribute(root_->decl, "optimize")) return Attribute::options;
    if (has_attribute(root_->decl, "hot") || inlines_hot_) return Attribute::hot;
    return has_attribute(root_->decl, "cold") ? Attribute::cold : Attribute::none;
  }

  void add_inlined(tree declaration) {
    if (seen_inlined_.add(declaration)) return;
    inlined_.push_back(symbol_of(declaration));
    inlines_hot_ |= has_attribute(declaration, "hot");
    count(Feature::forced_inlines, has_attribute(declaration, "always_inline"));
  }

  // The early inliner leaves no trace but the scopes of the statements that it copied.
  void add_early_inlined(tree scope) {
    for (; scope != NULL_TREE && TREE_CODE(scope) == BLOCK && !seen_scopes_.add(scope);
         scope = BLOCK_SUPERCONTEXT(scope)) {
      if (!inlined_function_outer_scope_p(scope)) continue;
      tree origin = block_ultimate_origin(scope);
      if (origin != NULL_TREE && TREE_CODE(origin) == FUNCTION_DECL) add_inlined(origin);
    }
  }

  void add_body(cgraph_node* node, const Site& outer) {
    function* body = body_of(node);
    if (body == nullptr) return;
    basic_block block = nullptr;
    FOR_EACH_BB_FN(block, body) add_block(block, site_of(block, body, outer));
    for (cgraph_edge* list : {node->callees, node->indirect_calls}) {
      for (cgraph_edge* edge = list; edge != nullptr; edge = edge->next_callee) {
        if (edge->call_stmt == nullptr || gimple_bb(edge->call_stmt) == nullptr) continue;
        const Site site = site_of(gimple_bb(edge->call_stmt), body, outer);
        if (edge->callee != nullptr && edge->inline_failed == CIF_OK) {
          add_inlined(edge->callee->decl);
          add_body(edge->callee, site);
        } else {
          add_call(edge, site);
        }
      }
    }
  }

  void add_block(basic_block block, const Site& site) {
    count(Feature::blocks);
    if (const class loop* home = block->loop_father; home != nullptr && home->header == block) {
      count(Feature::loops);
      count(Feature::inner_loops, home->inner == nullptr);
    }
    features_[Feature::loop_depth] = std::max(features_[Feature::loop_depth], site.depth);
    if (const unsigned ways = EDGE_COUNT(block->succs); ways > 2) {
      features_[Feature::switch_cases] += ways;
      features_[Feature::loop_cases] += site.depth > 0 ? ways : 0;
    }
    count(Feature::landing_pads, bb_has_eh_pred(block));
    const uint32_t earlier = features_[Feature::statements];
    for_each_phi(block, [&](gphi*) { count(Feature::phis); });
    for_each_statement(block, [&](gimple* statement) {
      count(Feature::statements);
      count(Feature::loop_statements, site.depth > 0);
      count(Feature::nested_statements, site.depth > 1);
      count(Feature::branches, is_a<gcond*>(statement));
      work_ += site.frequency;
      unlikely_statements_ += site.frequency < kUnlikelyFrequency ? 1 : 0;
      add_early_inlined(gimple_block(statement));
      if (is_gimple_assign(statement)) add_assignment(statement, site);
    });
    features_[Feature::longest_block] =
        std::max(features_[Feature::longest_block], features_[Feature::statements] - earlier);
  }

  void add_assignment(gimple* statement, const Site& site) {
    if (gimple_assign_load_p(statement)) {
      count(Feature::loads);
      count(Feature::loop_loads, site.depth > 0);
      add_access(gimple_assign_rhs1(statement), site);
    }
    if (gimple_store_p(statement)) {
      count(Feature::stores);
      count(Feature::loop_stores, site.depth > 0);
      count(Feature::constant_stores, is_gimple_min_invariant(gimple_assign_rhs1(statement)));
      add_access(gimple_assign_lhs(statement), site);
    }
    if (gimple_assign_single_p(statement)) return;
    tree type = TREE_TYPE(gimple_assign_lhs(statement));
    count(Feature::vector_ops, VECTOR_TYPE_P(type));
    count(Feature::float_ops, FLOAT_TYPE_P(type));
    count(Feature::loop_float_ops, FLOAT_TYPE_P(type) && site.depth > 0);
    switch (gimple_assign_rhs_code(statement)) {
      case POINTER_PLUS_EXPR:
        count(Feature::pointer_ops);
        break;
      case LROTATE_EXPR:
      case RROTATE_EXPR:
      case BIT_XOR_EXPR:
        count(Feature::mixing_ops);
        [[fallthrough]];
      case LSHIFT_EXPR:
      case RSHIFT_EXPR:
      case BIT_AND_EXPR:
      case BIT_IOR_EXPR:
        count(Feature::bit_ops);
        count(Feature::loop_bit_ops, site.depth > 0);
        break;
      case MULT_EXPR:
      case TRUNC_DIV_EXPR:
      case TRUNC_MOD_EXPR:
        count(Feature::products, INTEGRAL_TYPE_P(type));
        break;
      default:
        break;
    }
  }

  void add_access(tree reference, const Site& site) {
    count(Feature::byte_accesses, TYPE_MODE(TREE_TYPE(reference)) == QImode);
    int indices = 0;
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0)) {
      indices += TREE_CODE(reference) == ARRAY_REF ? 1 : 0;
    }
    count(Feature::array_accesses, indices > 0);
    count(Feature::loop_matrices, indices > 1 && site.depth > 0);
    if (VAR_P(reference))
      count(is_global_var(reference) ? Feature::global_accesses : Feature::local_accesses);
  }

  void add_call(const cgraph_edge* edge, const Site& site) {
    count(Feature::calls);
    count(Feature::loop_calls, site.depth > 0);
    bool text = false;
    for (unsigned i = 0; i < gimple_call_num_args(edge->call_stmt); ++i) {
      text |= is_string_literal(gimple_call_arg(edge->call_stmt, i));
    }
    count(Feature::text_calls, text);
    count(Feature::indirect_calls, edge->callee == nullptr);
    if (edge->callee == nullptr) return;
    tree callee = edge->callee->decl;
    count(Feature::builtin_calls, fndecl_built_in_p(callee));
    count(Feature::external_calls, !edge->callee->definition && !fndecl_built_in_p(callee));
    count(Feature::fatal_calls, TREE_THIS_VOLATILE(callee) || has_attribute(callee, "cold"));
    count_called_name(features_, survey_.topics(callee));
    const cgraph_node* target = edge->callee->ultimate_alias_target();
    if (target == root_) {
      features_[Feature::recursive] = 1;
    } else if (const auto place = survey_.places.find(target); place != survey_.places.end()) {
      survey_.calls.push_back({survey_.places[root_], place->second, site.frequency, site.depth});
    }
  }

  void add_declaration() {
    tree declaration = root_->decl;
    features_[Feature::parameters] = type_num_arguments(TREE_TYPE(declaration));
    features_[Feature::inlined_calls] = inlined_.size();
    count(Feature::returns_nothing, VOID_TYPE_P(TREE_TYPE(TREE_TYPE(declaration))));
    count(Feature::exported, TREE_PUBLIC(declaration));
    features_[Feature::level] = opt_for_fn(declaration, optimize);
    count_own_name(features_, survey_.topics(declaration));
    count(Feature::address_taken, root_->address_taken);
    count(Feature::declared_inline,
          DECL_DECLARED_INLINE_P(declaration) || DECL_COMDAT(declaration));
    count(Feature::runs_once, root_->frequency == NODE_FREQUENCY_EXECUTED_ONCE);
    count(Feature::unlikely, root_->frequency == NODE_FREQUENCY_UNLIKELY_EXECUTED);
    for (const cgraph_edge* edge = root_->callers; edge != nullptr; edge = edge->next_caller) {
      count(Feature::callers);
      count(Feature::loop_callers, called_in_loop(edge));
    }
  }

  static bool called_in_loop(const cgraph_edge* edge) {
    for (;; edge = edge->caller->callers) {
      basic_block block = edge->call_stmt != nullptr ? gimple_bb(edge->call_stmt) : nullptr;
      if (block != nullptr && block->loop_father != nullptr && loop_depth(block->loop_father) > 0) {
        return true;
      }
      if (edge->caller->inlined_to == nullptr) return false;
    }
  }

  cgraph_node* root_;
  Survey& survey_;
  Features features_;
  std::vector<Symbol> inlined_;
  hash_set<tree> seen_inlined_;
  hash_set<tree> seen_scopes_;
  bool inlines_hot_ = false;
  double work_ = 0;
  uint32_t unlikely_statements_ = 0;
};

}  // namespace

UnitFacts measure(const std::vector<cgraph_node*>& nodes) {
  Survey survey;
  for (size_t i = 0; i < nodes.size(); ++i) survey.places[nodes[i]] = i;
  UnitFacts unit;
  for (cgraph_node* node : nodes) unit.functions.push_back(Meter(node, survey).run());
  relate(unit, survey.calls);
  return unit;
}

}  // namespace mlwrap::plugin
