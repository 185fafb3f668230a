#include "predictor/extras/orders.h"

#include "base/text.h"

namespace mlwrap {
namespace {

// Close to 1,956 over the golden ratio, and with no divisor in common with it.
constexpr size_t kStride = 1211;

void add_longer(PhaseOrder& start, std::vector<PhaseOrder>& orders) {
  for (const PhaseRow& phase : kPhases) {
    if (std::ranges::contains(start, phase.id)) continue;
    start.push_back(phase.id);
    orders.push_back(start);
    add_longer(start, orders);
    start.pop_back();
  }
}

}  // namespace

const std::vector<PhaseOrder>& all_orders() {
  static const auto orders = [] {
    PhaseOrder start;
    std::vector<PhaseOrder> sorted;
    add_longer(start, sorted);
    std::vector<PhaseOrder> spread;
    for (size_t i = 1; i <= sorted.size(); ++i)
      spread.push_back(sorted[i * kStride % sorted.size()]);
    return spread;
  }();
  return orders;
}

std::string format_order(const PhaseOrder& order) {
  std::string text;
  for (const Phase phase : order)
    (text += text.empty() ? "" : ",") += kPhases[index_of(phase)].name;
  return text;
}

Result<PhaseOrder> parse_order(std::string_view text) {
  std::string names = lower_case(text);
  std::ranges::replace(names, ',', ' ');
  PhaseOrder order;
  for (const std::string_view name : words_of(names)) {
    const PhaseRow* phase = find_row(kPhases, name);
    if (phase == nullptr)
      return failure(mlwrap::quoted(name) + " is not one of " + names_in(kPhases));
    if (std::ranges::contains(order, phase->id))
      return failure(mlwrap::quoted(name) + " stands twice");
    order.push_back(phase->id);
  }
  if (order.empty()) return failure("expected one or more of " + names_in(kPhases));
  return order;
}

}  // namespace mlwrap
