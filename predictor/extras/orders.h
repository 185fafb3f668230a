// Phase orders as text, and all of them in the sequence in which they are searched.
#pragma once

#include "base/result.h"
#include "predictor/extras/extras.h"

namespace mlwrap {

// The 1,956 ordered subsets of the phases. Any first few are spread evenly over them all.
// Stored rows count on this sequence.
const std::vector<PhaseOrder>& all_orders();

// As in "ccp,pre,dce".
std::string format_order(const PhaseOrder& order);
Result<PhaseOrder> parse_order(std::string_view text);

}  // namespace mlwrap
