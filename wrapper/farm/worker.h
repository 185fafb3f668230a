// `mlwrap work`: a worker's part in a compile.
#pragma once

#include "base/result.h"

namespace mlwrap::farm {

// Whatever becomes of the job, the yield says so.
Result<> work(const std::string& job_path, const std::string& yield_path);

}  // namespace mlwrap::farm
