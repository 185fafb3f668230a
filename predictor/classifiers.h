// One logistic regression for each property, which predicts the value that the search would find.
#pragma once

#include <span>
#include <string>

#include "predictor/model.h"
#include "predictor/rows.h"

namespace mlwrap {

// These learn from the hot functions alone, of which there must be some.
std::vector<Logistic> fit_classifiers(Programs programs, const Scaling& scaling);

// For each hot function in turn, the mode from classifiers that have seen all the others.
std::vector<Mode> classify_each_by_the_others(Programs programs, const Scaling& scaling);

// A step runs if it is more likely than not that it, or a higher one, is needed.
Mode classify(const std::vector<Logistic>& classifiers, const Inputs& inputs);

// Writes PROPERTY.txt for each of the model's classifiers (docs/formats/model.md).
Result<> write_hpredict(const Model& model, const std::string& folder);

}  // namespace mlwrap
