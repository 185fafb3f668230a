#include "predictor/generated/evaluator.h"

#include <algorithm>
#include <utility>

namespace mlwrap {
namespace {

bool matches(const Pattern& pattern, const Specimen& tree, uint32_t node);

const Specimen::Attribute* find_attribute(Word name, const Specimen& tree, uint32_t node) {
  for (const Specimen::Attribute& attribute : tree.attributes(node)) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

bool attribute_passes(const Criterion& test, const Specimen::Attribute* attribute) {
  using enum Criterion::Kind;
  if (attribute == nullptr || test.kind == lacks) return attribute == nullptr && test.kind == lacks;
  if (test.kind == has) return true;
  if ((attribute->type == CodeTree::Type::word) != (test.kind == is_word)) return false;
  if (test.kind == below) return attribute->value < test.value;
  return test.kind == above ? attribute->value > test.value : attribute->value == test.value;
}

bool passes(const Criterion& test, const Specimen& tree, uint32_t node) {
  using enum Criterion::Kind;
  const auto matches_at = [&](uint32_t other) {
    return other != kNoNode && matches(test.pattern, tree, other);
  };
  switch (test.kind) {
    case slot: {
      uint32_t at = tree.first_child(node);
      for (int64_t place = 1; place < test.value && at != kNoNode; ++place) at = tree.next(at);
      return matches_at(at);
    }
    case child:
      for (uint32_t at = tree.first_child(node); at != kNoNode; at = tree.next(at)) {
        if (matches_at(at)) return true;
      }
      return false;
    case user:
      for (uint32_t at = tree[node].first_user; at != kNoNode; at = tree[at].next_user) {
        if (matches_at(at)) return true;
      }
      return false;
    case next:
      return matches_at(tree.next(node));
    case link:
      return matches_at(tree[node].link);
    default:
      return attribute_passes(test, find_attribute(test.attribute, tree, node));
  }
}

bool matches_term(const Term& term, const Specimen& tree, uint32_t node) {
  return (term.kind == Word::none || term.kind == tree[node].kind) &&
         std::ranges::all_of(term.tests,
                             [&](const Criterion& test) { return passes(test, tree, node); });
}

bool matches(const Pattern& pattern, const Specimen& tree, uint32_t node) {
  return std::ranges::any_of(pattern,
                             [&](const Term& term) { return matches_term(term, tree, node); });
}

// Each node that is admitted and matches, once.
void for_each_match(const Pattern& pattern, const Specimen& tree, const auto& admits,
                    const auto& visit) {
  for (auto term = pattern.begin(); term != pattern.end(); ++term) {
    const auto consider = [&](uint32_t node) {
      const auto matches_here = [&](const Term& one) { return matches_term(one, tree, node); };
      if (admits(node) && matches_here(*term) && std::none_of(pattern.begin(), term, matches_here))
        visit(node);
    };
    if (term->kind == Word::none) {
      std::ranges::for_each(std::views::iota(0U, tree.size()), consider);
    } else {
      std::ranges::for_each(tree.of_kind(term->kind), consider);
    }
  }
}

// Of the matches in each block.
float extreme(Expression::Form form, std::vector<uint32_t> blocks, const Specimen& tree) {
  std::ranges::sort(blocks);
  size_t least = SIZE_MAX;
  size_t most = 0;
  uint32_t with_matches = 0;
  for (const auto block : blocks | std::views::chunk_by(std::equal_to())) {
    least = std::min<size_t>(least, block.size());
    most = std::max<size_t>(most, block.size());
    ++with_matches;
  }
  if (form == Expression::Form::max) return static_cast<float>(most);
  return with_matches < std::max(tree.blocks(), 1U) ? 0 : static_cast<float>(least);
}

}  // namespace

float value_of(const Expression& feature, const Specimen& tree) {
  using enum Expression::Form;
  if (feature.form == value) {
    const auto* found = find_attribute(feature.subject, tree, 0);
    return found != nullptr && found->type != CodeTree::Type::word
               ? static_cast<float>(found->value)
               : 0;
  }
  const auto in_scope = [&](uint32_t node) {
    if (feature.form == count) return true;
    const uint32_t parent = tree[node].parent;
    return parent != 0 && (feature.subject == Word::none || tree[parent].kind == feature.subject);
  };
  if (feature.form == min || feature.form == max) {
    std::vector<uint32_t> blocks;
    for_each_match(feature.pattern, tree, in_scope,
                   [&](uint32_t node) { blocks.push_back(tree[node].block); });
    return extreme(feature.form, std::move(blocks), tree);
  }
  uint32_t found = 0;
  for_each_match(feature.pattern, tree, in_scope, [&](uint32_t) { ++found; });
  return static_cast<float>(found) /
         static_cast<float>(feature.form == mean ? std::max(tree.blocks(), 1U) : 1);
}

std::vector<float> values_of(const Expression& feature, Specimens trees) {
  std::vector<float> values;
  values.reserve(trees.size());
  for (const Specimen* tree : trees) values.push_back(value_of(feature, *tree));
  return values;
}

}  // namespace mlwrap
