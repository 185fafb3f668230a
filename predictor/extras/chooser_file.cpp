#include "predictor/extras/chooser_file.h"

namespace mlwrap {
namespace {

Json node_to_json(Space space, const Chooser& chooser, uint32_t place) {
  const Chooser::Node& node = chooser.nodes[place];
  if (node.low == 0) return format_choice(space, node.choice);
  return {{"if", node.feature.text()},
          {"at_most", node.threshold},
          {"then", node_to_json(space, chooser, node.low)},
          {"else", node_to_json(space, chooser, node.high)}};
}

template <class T>
T value_or_throw(Result<T> result) {
  if (!result) throw std::invalid_argument(result.error());
  return std::move(*result);
}

uint32_t add_node(Space space, const Json& json, std::vector<Chooser::Node>& nodes) {
  const uint32_t own = nodes.size();
  nodes.emplace_back();
  if (json.is_string()) {
    nodes[own].choice = value_or_throw(parse_choice(space, json.get<std::string>()));
    return own;
  }
  const uint32_t low = add_node(space, json.at("then"), nodes);
  const uint32_t high = add_node(space, json.at("else"), nodes);
  nodes[own] = {low, high, value_or_throw(Expression::parse(json.at("if").get<std::string>())),
                json.at("at_most")};
  return own;
}

}  // namespace

Json chooser_to_json(Space space, const Chooser& chooser) {
  return {{"confirmed", chooser.confirmed}, {"tree", node_to_json(space, chooser, 0)}};
}

Chooser chooser_from_json(Space space, const Json& json) {
  Chooser chooser{{}, json.at("confirmed")};
  add_node(space, json.at("tree"), chooser.nodes);
  return chooser;
}

}  // namespace mlwrap
