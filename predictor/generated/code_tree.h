// A function or a loop as a tree of nodes with attributes: what generated features are computed on
// (docs/features.md).
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace mlwrap {

inline constexpr uint32_t kNoNode = UINT32_MAX;

struct CodeTree {
  // Stored: never renumber.
  enum class Type : uint8_t { flag, number, word, count };

  struct Attribute {
    uint32_t name = 0;
    Type type = Type::flag;
    // 1 for a flag, which is left out where it is not set.
    int64_t value = 0;

    static auto fields(auto& self) { return std::tie(self.name, self.type, self.value); }
  };

  struct Node {
    uint32_t kind = 0;
    // Its descendants are the nodes after it, up to this one.
    uint32_t end = 0;
    // Its attributes start where those of the node before it end.
    uint32_t attributes_end = 0;
    // The definition of a value, or the block at the other end of an edge.
    uint32_t link = kNoNode;

    static auto fields(auto& self) {
      return std::tie(self.kind, self.end, self.attributes_end, self.link);
    }
  };

  std::string symbol;
  // GCC's number for the loop; 0 for the function itself.
  uint32_t loop = 0;
  uint32_t line = 0;
  // Kinds, names and values that are words are places in this list.
  std::vector<std::string> words{};
  // Each before its children, the root first.
  std::vector<Node> nodes{};
  std::vector<Attribute> attributes{};

  [[nodiscard]] std::span<const Attribute> attributes_of(uint32_t node) const {
    const Attribute* all = attributes.data();
    return {all + (node == 0 ? 0 : nodes[node - 1].attributes_end),
            all + nodes[node].attributes_end};
  }

  static auto fields(auto& self) {
    return std::tie(self.symbol, self.loop, self.line, self.words, self.nodes, self.attributes);
  }
};

// The children of the root are blocks, and those of a block are lists with these kinds.
namespace lists {
inline constexpr std::string_view kPredecessors = "preds";
inline constexpr std::string_view kPhis = "phis";
inline constexpr std::string_view kStatements = "statements";
inline constexpr std::string_view kSuccessors = "succs";
}  // namespace lists

// Nodes are opened and closed like the tags of XML. The words must outlive it.
class CodeTreeBuilder {
 public:
  explicit CodeTreeBuilder(CodeTree& tree) : tree_(tree) {}

  // Gives the node's place.
  uint32_t open(std::string_view kind) {
    open_.push_back(tree_.nodes.size());
    tree_.nodes.push_back(
        {.kind = place_of(kind), .attributes_end = static_cast<uint32_t>(tree_.attributes.size())});
    return open_.back();
  }
  void close() {
    tree_.nodes[open_.back()].end = tree_.nodes.size();
    open_.pop_back();
  }

  // These describe the node that was opened last.
  void flag(std::string_view name, bool set = true) {
    if (set) add(name, CodeTree::Type::flag, 1);
  }
  void number(std::string_view name, int64_t value) { add(name, CodeTree::Type::number, value); }
  void word(std::string_view name, std::string_view value) {
    add(name, CodeTree::Type::word, place_of(value));
  }
  // Lets links name it by the key.
  void known_as(uintptr_t key) { targets_[key] = tree_.nodes.size() - 1; }
  void link_to(uintptr_t key) { links_.emplace_back(tree_.nodes.size() - 1, key); }

  // Call it last. Links to nodes outside the tree are left out, and then it returns false.
  bool join_links() {
    size_t joined = 0;
    for (const auto& [node, key] : links_) {
      const auto target = targets_.find(key);
      if (target == targets_.end()) continue;
      tree_.nodes[node].link = target->second;
      ++joined;
    }
    return joined == links_.size();
  }

 private:
  uint32_t place_of(std::string_view word) {
    const auto [entry, is_new] = places_.try_emplace(word, tree_.words.size());
    if (is_new) tree_.words.emplace_back(word);
    return entry->second;
  }
  void add(std::string_view name, CodeTree::Type type, int64_t value) {
    tree_.attributes.push_back({place_of(name), type, value});
    ++tree_.nodes.back().attributes_end;
  }

  CodeTree& tree_;
  std::vector<uint32_t> open_;
  std::unordered_map<std::string_view, uint32_t> places_;
  std::unordered_map<uintptr_t, uint32_t> targets_;
  std::vector<std::pair<uint32_t, uintptr_t>> links_;
};

}  // namespace mlwrap
