// The features that follow from others, and from a function's place among those of its unit.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <vector>

#include "predictor/unit.h"
#include "predictor/words.h"

namespace mlwrap {

// Between functions of the unit, by their places in its facts.
struct Call {
  size_t caller;
  size_t callee;
  // How often it is made in one call of the caller, by static branch estimates.
  double frequency;
  // The loops around it.
  unsigned depth;
};

// Each counts what the topics of a name say: the function's own, or that of one that it calls.
void count_own_name(Features& features, Topics topics);
void count_called_name(Features& features, Topics topics);

// Fills in the features that are one count in percent of another.
void add_shares(Features& features);

// Fills in the features of the groups `call_graph` and `unit` that one function alone cannot tell.
void relate(UnitFacts& unit, const std::vector<Call>& calls);

// Within the range of a feature.
uint32_t to_count(double value);

uint32_t percent(uint64_t part, uint64_t whole);

}  // namespace mlwrap
