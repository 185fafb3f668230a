#include "predictor/extras/chooser.h"

#include <format>

#include "base/text.h"
#include "predictor/extras/orders.h"

namespace mlwrap {
namespace {

constexpr std::string_view kOwnChoice = "gcc";

void list(const Chooser& chooser, uint32_t place, Space space, const std::string& indent,
          std::string& text) {
  const Chooser::Node& node = chooser.nodes[place];
  if (node.low == 0) {
    text += indent + format_choice(space, node.choice) + "\n";
    return;
  }
  text += std::format("{}if {} <= {:.4g}\n", indent, node.feature.text(), node.threshold);
  list(chooser, node.low, space, indent + "  ", text);
  text += indent + "else\n";
  list(chooser, node.high, space, indent + "  ", text);
}

}  // namespace

std::string format_choice(Space space, Choice choice) {
  if (!choice) return std::string(kOwnChoice);
  return space == Space::unrolling ? std::to_string(*choice) : format_order(all_orders()[*choice]);
}

Result<Choice> parse_choice(Space space, std::string_view text) {
  if (text == kOwnChoice) return std::nullopt;
  if (space == Space::phase_order) {
    return parse_order(text).transform([](const PhaseOrder& order) -> Choice {
      return std::ranges::find(all_orders(), order) - all_orders().begin();
    });
  }
  const auto factor = parse_number<size_t>(text);
  if (factor && *factor <= kLargestFactor) return factor;
  return failure(mlwrap::quoted(text) + " is no factor");
}

Choice Chooser::choose(const Specimen& tree) const {
  const Node* node = nodes.data();
  while (node->low != 0)
    node = &nodes[value_of(node->feature, tree) <= node->threshold ? node->low : node->high];
  return node->choice;
}

std::string Chooser::listing(Space space) const {
  std::string text;
  list(*this, 0, space, "  ", text);
  return text;
}

std::string_view use_of(const Chooser& chooser) {
  return chooser.confirmed ? "used by default"
                           : "used only with extras=always, as no clock has confirmed its gain";
}

Extras choose_extras(const Choosers& choosers, std::span<const CodeTree> trees) {
  Extras extras;
  for (const CodeTree& tree : trees) {
    const Space space = tree.loop != 0 ? Space::unrolling : Space::phase_order;
    const auto choice = Specimen::of(tree).and_then(
        [&](const Specimen& specimen) { return choosers[index_of(space)].choose(specimen); });
    if (!choice) continue;
    if (space == Space::phase_order) extras.order = all_orders()[*choice];
    if (space == Space::unrolling)
      extras.loop_factors.push_back({tree.loop, static_cast<uint8_t>(*choice)});
  }
  std::ranges::sort(extras.loop_factors);
  return extras;
}

}  // namespace mlwrap
