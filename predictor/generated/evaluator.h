// The one evaluator of generated features, for training and for compiles.
#pragma once

#include "predictor/generated/expression.h"
#include "predictor/generated/specimen.h"

namespace mlwrap {

// It visits only the nodes of the kinds that the outermost pattern names, and what they lead to.
float value_of(const Expression& feature, const Specimen& tree);

std::vector<float> values_of(const Expression& feature, Specimens trees);

}  // namespace mlwrap
