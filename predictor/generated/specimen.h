// A tree, indexed so that features are quick to evaluate on it.
#pragma once

#include <optional>
#include <ranges>

#include "predictor/generated/code_tree.h"
#include "predictor/generated/word.h"

namespace mlwrap {

class Specimen {
 public:
  struct Attribute {
    Word name;
    CodeTree::Type type;
    // Of a word, its number.
    int64_t value;
  };

  struct Node {
    Word kind;
    uint32_t end;
    uint32_t attributes_begin;
    uint32_t attributes_end;
    uint32_t link;
    // The root is its own.
    uint32_t parent = 0;
    // The child of the root that it is in, or else the root.
    uint32_t block = 0;
    // The nodes that link to one node form a chain.
    uint32_t first_user = kNoNode;
    uint32_t next_user = kNoNode;
  };

  // Nothing if its numbers do not make a tree.
  static std::optional<Specimen> of(const CodeTree& tree);

  [[nodiscard]] const Node& operator[](uint32_t node) const { return nodes_[node]; }
  [[nodiscard]] uint32_t size() const { return nodes_.size(); }
  [[nodiscard]] uint32_t blocks() const { return blocks_; }
  [[nodiscard]] std::span<const Attribute> attributes(uint32_t node) const {
    return {attributes_.data() + nodes_[node].attributes_begin,
            attributes_.data() + nodes_[node].attributes_end};
  }
  // The next child of its parent, or `kNoNode`.
  [[nodiscard]] uint32_t next(uint32_t node) const {
    const Node& own = nodes_[node];
    return own.end < nodes_[own.parent].end ? own.end : kNoNode;
  }
  [[nodiscard]] uint32_t first_child(uint32_t node) const {
    return node + 1 < nodes_[node].end ? node + 1 : kNoNode;
  }
  // In the order of the tree.
  [[nodiscard]] std::span<const uint32_t> of_kind(Word kind) const;

  // As a kind, or in an attribute.
  [[nodiscard]] bool has(Word word) const;

  std::string symbol;
  uint32_t loop = 0;

 private:
  bool add_nodes(const CodeTree& tree, const std::vector<Word>& words);
  void index();

  std::vector<Node> nodes_;
  std::vector<Attribute> attributes_;
  uint32_t blocks_ = 0;
  std::vector<uint32_t> by_kind_;
  // Where each word's nodes start in that, and then its end.
  std::vector<uint32_t> starts_;
};

using Specimens = std::span<const Specimen* const>;

}  // namespace mlwrap
