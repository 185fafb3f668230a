// Decides from logged timings whether a unit's slice is worth finding before its compile.
#pragma once

#include <map>
#include <optional>

#include "daemon/protocol.h"

namespace mlwrap {

class SliceAdviser {
 public:
  // A unit goes by its own last compile, and a new one by the latest of its family.
  [[nodiscard]] protocol::SliceAdvice advise(const std::string& family,
                                             const std::optional<CompileRecord>& earlier,
                                             bool header_edited) const;
  void learn(const std::string& family, const CompileRecord& record);

 private:
  // The recent share of units for which it paid.
  std::map<std::string, float> shares_;
};

}  // namespace mlwrap
