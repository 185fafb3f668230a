// The one evaluator of generated features, for training and for compiles.
#pragma once

#include "predictor/generated/expression.h"
#include "predictor/generated/specimen.h"

namespace mlwrap {

// It visits only the nodes of the kinds that the outermost pattern names, and what they lead to.
float value_of(const Expression& feature, const Specimen& tree);

// For each feature, its value on each tree. Many features at once are many times quicker, since
// each tree is then fetched from memory only once. It uses every core.
std::vector<std::vector<float>> values_of(std::span<const Expression> features, Specimens trees);

}  // namespace mlwrap
