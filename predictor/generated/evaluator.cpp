#include "predictor/generated/evaluator.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>

namespace mlwrap {
namespace {

constexpr size_t kShortScan = 2;
constexpr size_t kValuesForAThread = 10'000;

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

class Matcher {
 public:
  explicit Matcher(const Specimen& tree) : tree_(tree) {}

  // Each node that is admitted and matches, once.
  void for_each_match(const Pattern& pattern, const auto& admits, const auto& visit) {
    for (auto term = pattern.begin(); term != pattern.end(); ++term) {
      const auto consider = [&](uint32_t node) {
        const auto matches_here = [&](const Term& one) { return matches_term(one, node, false); };
        if (admits(node) && matches_here(*term) &&
            std::none_of(pattern.begin(), term, matches_here))
          visit(node);
      };
      if (term->kind == Word::none) {
        std::ranges::for_each(std::views::iota(0U, tree_.size()), consider);
      } else {
        std::ranges::for_each(tree_.of_kind(term->kind), consider);
      }
    }
  }

 private:
  bool matches_term(const Term& term, uint32_t node, bool nested) {
    return (term.kind == Word::none || term.kind == tree_[node].kind) &&
           std::ranges::all_of(term.tests,
                               [&](const Criterion& test) { return passes(test, node, nested); });
  }

  bool matches(const Pattern& pattern, uint32_t node) {
    return node != kNoNode && std::ranges::any_of(pattern, [&](const Term& term) {
             return matches_term(term, node, true);
           });
  }

  bool passes(const Criterion& test, uint32_t node, bool nested) {
    using enum Criterion::Kind;
    switch (test.kind) {
      case slot: {
        uint32_t at = tree_.first_child(node);
        for (int64_t place = 1; place < test.value && at != kNoNode; ++place) at = tree_.next(at);
        return matches(test.pattern, at);
      }
      case child:
      case user:
        return any_matches(test, node, nested);
      case next:
        return matches(test.pattern, tree_.next(node));
      case link:
        return matches(test.pattern, tree_[node].link);
      default:
        return attribute_passes(test, find_attribute(test.attribute, tree_, node));
    }
  }

  // Links lead to one node again and again. Without the memory, time would grow as the number of
  // users to the power of the pattern's depth.
  bool any_matches(const Criterion& test, uint32_t node, bool nested) {
    if (const auto known = long_scans_.find({&test, node}); known != long_scans_.end())
      return known->second;
    const bool children = test.kind == Criterion::Kind::child;
    uint32_t at = children ? tree_.first_child(node) : tree_[node].first_user;
    size_t scanned = 0;
    for (; at != kNoNode && !matches(test.pattern, at); ++scanned)
      at = children ? tree_.next(at) : tree_[at].next_user;
    if (nested && scanned > kShortScan) long_scans_[{&test, node}] = at != kNoNode;
    return at != kNoNode;
  }

  const Specimen& tree_;
  std::map<std::pair<const Criterion*, uint32_t>, bool> long_scans_;
};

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
    Matcher(tree).for_each_match(feature.pattern, in_scope,
                                 [&](uint32_t node) { blocks.push_back(tree[node].block); });
    return extreme(feature.form, std::move(blocks), tree);
  }
  uint32_t found = 0;
  Matcher(tree).for_each_match(feature.pattern, in_scope, [&](uint32_t) { ++found; });
  return static_cast<float>(found) /
         static_cast<float>(feature.form == mean ? std::max(tree.blocks(), 1U) : 1);
}

std::vector<std::vector<float>> values_of(std::span<const Expression> features, Specimens trees) {
  std::vector values(features.size(), std::vector<float>(trees.size()));
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t t = 0; (t = next++) < trees.size();) {
      for (size_t f = 0; f < features.size(); ++f) values[f][t] = value_of(features[f], *trees[t]);
    }
  };
  {
    static const unsigned cores = std::thread::hardware_concurrency();
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 <
           std::min<size_t>(cores, features.size() * trees.size() / kValuesForAThread))
      helpers.emplace_back(work);
    work();
  }
  return values;
}

}  // namespace mlwrap
