#include "predictor/generated/census.h"

#include <unordered_map>

namespace mlwrap {
namespace {

class CensusTaker {
 public:
  void add(const Specimen& tree, uint32_t node) {
    const Specimen::Node& own = tree[node];
    KindCensus& kind = census_of(own.kind);
    ++kind.count;
    kind.roots += node == 0 ? 1 : 0;
    kind.in_blocks += own.parent != 0 ? 1 : 0;
    for (const auto& [name, type, value] : tree.attributes(node)) {
      AttributeCensus& attribute = kind.attributes[text_of(name)];
      ++attribute.count;
      if (type == CodeTree::Type::word) ++attribute.words[text_of(static_cast<Word>(value))];
      if (type == CodeTree::Type::number) ++attribute.numbers[value];
    }
    const auto meet = [&](const std::string& axis, uint32_t other) {
      if (other != kNoNode) ++kind.neighbours[axis][text_of(tree[other].kind)];
    };
    size_t slot = 0;
    for (uint32_t child = tree.first_child(node); child != kNoNode; child = tree.next(child)) {
      if (++slot <= kCountedSlots) meet(std::to_string(slot), child);
      meet("child", child);
    }
    kind.most_children = std::max(kind.most_children, slot);
    if (tree[own.parent].kind == statements_) meet("next", tree.next(node));
    meet("link", own.link);
    for (uint32_t user = own.first_user; user != kNoNode; user = tree[user].next_user)
      meet("user", user);
  }

  Census take() { return std::move(census_); }

 private:
  KindCensus& census_of(Word kind) {
    KindCensus*& known = by_word_[kind];
    if (known == nullptr) known = &census_[text_of(kind)];
    return *known;
  }

  Word statements_ = word_for(lists::kStatements);
  Census census_;
  std::unordered_map<Word, KindCensus*> by_word_;
};

}  // namespace

Census take_census(Specimens trees) {
  CensusTaker counter;
  for (const Specimen* tree : trees) {
    for (uint32_t node = 0; node < tree->size(); ++node) counter.add(*tree, node);
  }
  return counter.take();
}

}  // namespace mlwrap
