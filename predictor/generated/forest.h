// The trees of some files, ready for features.
#pragma once

#include <deque>

#include "base/result.h"
#include "predictor/generated/specimen.h"

namespace mlwrap {

class Forest {
 public:
  // A file, or a folder of them.
  Result<> read(const std::string& path);

  [[nodiscard]] std::vector<const Specimen*> functions() const { return those(false); }
  [[nodiscard]] std::vector<const Specimen*> loops() const { return those(true); }

 private:
  [[nodiscard]] std::vector<const Specimen*> those(bool loops) const;

  std::deque<Specimen> trees_;
};

}  // namespace mlwrap
