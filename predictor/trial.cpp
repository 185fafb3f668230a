#include "predictor/trial.h"

#include "predictor/names.h"

namespace mlwrap {

Members members_by_name(const Trial& trial) {
  Members members;
  for (const CompileRecord& unit : trial.units) {
    for (size_t i = 0; i < unit.facts.functions.size(); ++i) {
      members[measured_name(unit.facts.functions[i].symbol.name)].push_back({&unit, i});
    }
  }
  return members;
}

}  // namespace mlwrap
