// The part of a model that chooses extras: a decision tree over generated features.
#pragma once

#include "predictor/extras/clusters.h"
#include "predictor/extras/extras.h"
#include "predictor/generated/evaluator.h"

namespace mlwrap {

// What there is to choose. A setting is a factor, or a place in `all_orders`.
enum class Space : uint8_t { unrolling, phase_order, count };

struct SpaceRow {
  Space id;
  std::string_view name;
  // What it is chosen for.
  std::string_view instances;
};

inline constexpr std::array kSpaces{SpaceRow{Space::unrolling, "unrolling", "loops"},
                                    SpaceRow{Space::phase_order, "phase_order", "functions"}};
static_assert(follows_its_enum(kSpaces));

// As in an .hmod file, or "gcc" for the compiler's own.
std::string format_choice(Space space, Choice choice);
Result<Choice> parse_choice(Space space, std::string_view text);

struct Chooser {
  struct Node {
    // Where to go if the feature is at most the threshold, and where else. 0 in a leaf.
    uint32_t low = 0;
    uint32_t high = 0;
    Expression feature{};
    float threshold = 0;
    Choice choice{};
  };

  // The root first.
  std::vector<Node> nodes{1};
  // A clock has shown its gain to be significant, so it is used by default.
  bool confirmed = false;

  // It evaluates only the features on its way to the leaf.
  [[nodiscard]] Choice choose(const Specimen& tree) const;
  [[nodiscard]] bool ever_chooses() const { return nodes.size() > 1 || nodes.front().choice; }
  // The tree, for people to read.
  [[nodiscard]] std::string listing(Space space) const;
};

// Tells people when it is used.
std::string_view use_of(const Chooser& chooser);

using Choosers = std::array<Chooser, kSpaces.size()>;

// For the trees of one function, or of its loops.
Extras choose_extras(const Choosers& choosers, std::span<const CodeTree> trees);

}  // namespace mlwrap
