// The features that come from a function's place among the others of its unit.
#pragma once

#include <vector>

#include "predictor/unit.h"

namespace mlwrap::plugin {

// Between functions of the unit, by their places in its facts.
struct Call {
  size_t caller;
  size_t callee;
  // How often it is made in one call of the caller, by static branch estimates.
  double frequency;
  // The loops around it.
  unsigned depth;
};

// Fills in the features of the groups `call_graph` and `unit` that one function alone cannot tell.
void relate(UnitFacts& unit, const std::vector<Call>& calls);

// Within the range of a feature.
uint32_t to_count(double value);

uint32_t percent(uint64_t part, uint64_t whole);

}  // namespace mlwrap::plugin
