#include "predictor/generated/specimen.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/table.h"

namespace mlwrap {

std::optional<Specimen> Specimen::of(const CodeTree& tree) {
  const auto words = tree.words | std::views::transform(word_for) | std::ranges::to<std::vector>();
  Specimen specimen;
  specimen.symbol = tree.symbol;
  specimen.loop = tree.loop;
  specimen.attributes_.reserve(tree.attributes.size());
  for (const auto& [name, type, value] : tree.attributes) {
    const bool is_word = type == CodeTree::Type::word;
    if (name >= words.size() || (is_word && static_cast<uint64_t>(value) >= words.size()))
      return std::nullopt;
    specimen.attributes_.push_back(
        {words[name], type, is_word ? static_cast<int64_t>(words[value]) : value});
  }
  if (!specimen.add_nodes(tree, words)) return std::nullopt;
  specimen.index();
  return specimen;
}

bool Specimen::add_nodes(const CodeTree& tree, const std::vector<Word>& words) {
  const size_t all = tree.nodes.size();
  if (all == 0 || tree.nodes[0].end != all) return false;
  nodes_.reserve(all);
  for (const auto& [kind, end, attributes_end, link] : tree.nodes) {
    const uint32_t place = nodes_.size();
    const uint32_t attributes_begin = place == 0 ? 0 : nodes_.back().attributes_end;
    uint32_t parent = std::max(place, 1U) - 1;
    while (parent > 0 && nodes_[parent].end <= place) parent = nodes_[parent].parent;
    if (kind >= words.size() || end <= place || end > tree.nodes[parent].end ||
        attributes_end < attributes_begin || attributes_end > attributes_.size() ||
        (link != kNoNode && link >= all)) {
      return false;
    }
    const uint32_t block = parent == 0 ? place : nodes_[parent].block;
    nodes_.push_back({words[kind], end, attributes_begin, attributes_end, link, parent, block});
    blocks_ += parent == 0 && place > 0 ? 1 : 0;
  }
  return true;
}

void Specimen::index() {
  starts_.resize(index_of(std::ranges::max(nodes_, {}, &Node::kind).kind) + 2);
  for (const Node& node : nodes_) ++starts_[index_of(node.kind)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  by_kind_.resize(size());
  for (uint32_t place = size(); place-- > 0;) {
    Node& node = nodes_[place];
    by_kind_[--starts_[index_of(node.kind)]] = place;
    if (node.link != kNoNode) node.next_user = std::exchange(nodes_[node.link].first_user, place);
  }
}

bool Specimen::has(Word word) const {
  return !of_kind(word).empty() || std::ranges::any_of(attributes_, [&](const Attribute& one) {
    return one.name == word ||
           (one.type == CodeTree::Type::word && static_cast<Word>(one.value) == word);
  });
}

std::span<const uint32_t> Specimen::of_kind(Word kind) const {
  const size_t at = index_of(kind);
  if (at + 1 >= starts_.size()) return {};
  return {by_kind_.data() + starts_[at], by_kind_.data() + starts_[at + 1]};
}

}  // namespace mlwrap
