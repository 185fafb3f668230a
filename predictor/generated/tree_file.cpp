#include "predictor/generated/tree_file.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr int kTreeVersion = 1;
constexpr const char* kTreeKey = "mlwrap_tree";
constexpr int kDeepestNode = 200;

class NodeWriter {
 public:
  explicit NodeWriter(const CodeTree& tree) : tree_(tree), is_target_(tree.nodes.size()) {
    for (const CodeTree::Node& node : tree.nodes) {
      if (node.link != kNoNode) is_target_[node.link] = true;
    }
  }

  Json node_at(uint32_t place) const {
    const CodeTree::Node& node = tree_.nodes[place];
    Json attributes = Json::object();
    if (is_target_[place]) attributes["id"] = place;
    if (node.link != kNoNode) attributes["link"] = node.link;
    for (const auto& [name, type, value] : tree_.attributes_of(place)) {
      Json& entry = attributes[tree_.words[name]] = value;
      if (type == CodeTree::Type::flag) entry = true;
      if (type == CodeTree::Type::word) entry = tree_.words[value];
    }
    Json json = Json::array({tree_.words[node.kind], std::move(attributes)});
    for (uint32_t child = place + 1; child < node.end; child = tree_.nodes[child].end)
      json.push_back(node_at(child));
    return json;
  }

 private:
  const CodeTree& tree_;
  std::vector<bool> is_target_;
};

// Unlike `Json`, it takes no time to find where a key goes.
using ReadJson = nlohmann::json;

void add_attribute(CodeTreeBuilder& builder, const std::string& name, const ReadJson& value) {
  if (name == "id") return builder.known_as(value.get<uint64_t>());
  if (name == "link") return builder.link_to(value.get<uint64_t>());
  if (value.is_boolean()) return builder.flag(name, value);
  if (value.is_number_integer()) return builder.number(name, value);
  if (value.is_string()) return builder.word(name, value.get_ref<const std::string&>());
  throw std::runtime_error(mlwrap::quoted(name) + " must be true, false, a whole number or a word");
}

void add_node(CodeTreeBuilder& builder, const ReadJson& json, int depth) {
  if (!json.is_array() || json.size() < 2 || !json[0].is_string() || !json[1].is_object())
    throw std::runtime_error("a node must be a list of its kind, its attributes and its children");
  if (depth > kDeepestNode)
    throw std::runtime_error(std::format("nodes are nested over {} deep", kDeepestNode));
  builder.open(json[0].get_ref<const std::string&>());
  for (const auto& [name, value] : json[1].get_ref<const ReadJson::object_t&>())
    add_attribute(builder, name, value);
  for (size_t i = 2; i < json.size(); ++i) add_node(builder, json[i], depth + 1);
  builder.close();
}

CodeTree tree_from(const ReadJson& json) {
  if (!json.contains(kTreeKey))
    throw std::runtime_error("not a tree; `mlwrap features dump` writes them");
  if (json[kTreeKey] != kTreeVersion) throw std::runtime_error("this tree needs a newer mlwrap");
  CodeTree tree{json.at("function"), json.value("loop", 0U), json.value("line", 0U)};
  CodeTreeBuilder builder(tree);
  add_node(builder, json.at("tree"), 0);
  if (!builder.join_links()) throw std::runtime_error("a link names an id that no node has");
  return tree;
}

// The file, or each file of trees in the folder.
Result<std::vector<std::string>> tree_files(const std::string& path) {
  const auto names = names_in_folder(path);
  if (!names) return std::vector{path};
  std::vector<std::string> files;
  for (const std::string& name : *names) {
    if (name.ends_with(kTreesSuffix)) files.push_back(path + "/" + name);
  }
  if (files.empty()) return failure(path + ": holds no file of trees");
  return files;
}

}  // namespace

std::string format_trees(const std::string& source, std::span<const CodeTree> trees) {
  std::string text;
  for (const CodeTree& tree : trees) {
    Json json{{kTreeKey, kTreeVersion}, {"source", source}, {"function", tree.symbol}};
    if (tree.loop != 0) json["loop"] = tree.loop;
    json["line"] = tree.line;
    json["tree"] = NodeWriter(tree).node_at(0);
    text += to_line(json);
  }
  return text;
}

Result<> save_trees(const std::string& folder, const std::string& source, const std::string& output,
                    std::span<const CodeTree> trees) {
  constexpr size_t kLongestName = 100;
  const std::string name = std::format("{}-{}{}", name_of(source).substr(0, kLongestName),
                                       short_id_of(output), kTreesSuffix);
  return make_folders(folder).and_then(
      [&] { return replace_file(absolute_path(name, folder), format_trees(source, trees)); });
}

Result<> parse_trees(const std::string& path, std::string_view text,
                     const std::function<void(CodeTree)>& take) {
  for (const auto& [number, line] : content_lines(text)) {
    try {
      take(tree_from(ReadJson::parse(line)));
    } catch (const std::exception& error) {
      return failure_at(path, number, cause_of(error));
    }
  }
  return {};
}

Result<> read_trees(const std::string& path, const std::function<void(CodeTree)>& take) {
  const auto files = tree_files(path);
  if (!files) return failure(files.error());
  for (const std::string& file : *files) {
    auto read = read_file(file).and_then(
        [&](const std::string& text) { return parse_trees(file, text, take); });
    if (!read) return read;
  }
  return {};
}

}  // namespace mlwrap
