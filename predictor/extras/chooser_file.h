// A chooser as part of a model's JSON (docs/formats/model.md).
#pragma once

#include "base/json_file.h"
#include "predictor/extras/chooser.h"

namespace mlwrap {

Json chooser_to_json(Space space, const Chooser& chooser);
// Throws what is wrong, as the JSON library does.
Chooser chooser_from_json(Space space, const Json& json);

}  // namespace mlwrap
