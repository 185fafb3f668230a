#include "integrations/gcc/plugin/phases.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {

bool is_a_phase(const PassRow& row) {
  const auto without_number = [](std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
  };
  return std::ranges::any_of(kPhases, [&](const PhaseRow& phase) {
    return without_number(phase.pass) == without_number(row.name);
  });
}

bool is_the_place_for_phases(const PassRow& row) { return row.property == Property::pre; }

void run_phases(const PhaseOrder& order) {
  opt_pass* const interrupted = current_pass;
  for (const Phase phase : order) {
    calculate_dominance_info(CDI_DOMINATORS);
    execute_one_pass(g->get_passes()->get_pass_by_name(kPhases[index_of(phase)].pass));
  }
  current_pass = interrupted;
}

}  // namespace mlwrap::plugin
