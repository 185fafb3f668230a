// The lists of names with which a stored file says what its numbers mean.
#pragma once

#include "base/json_file.h"
#include "predictor/features.h"
#include "predictor/steps.h"

namespace mlwrap {

inline Json feature_names() {
  Json names = Json::array();
  for (const FeatureRow& row : kFeatures) names.push_back(row.name);
  return names;
}

inline Json step_names() {
  Json names = Json::array();
  for (const Step& step : kSteps) names.push_back(step.name());
  return names;
}

}  // namespace mlwrap
