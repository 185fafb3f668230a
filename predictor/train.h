// Trains a model on logged compiles. A profile supplies the labels, and stands for one program.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "predictor/compile_record.h"
#include "predictor/model.h"

namespace mlwrap {

// Against plain compiles, with each program judged by a model that never saw it.
struct Estimate {
  double slowdown = 0;
  double compile_cost = 0;
};

struct Trained {
  Model model;
  size_t programs = 0;
  size_t functions = 0;
  Estimate estimate;
};

class Trainer {
 public:
  // A later compile of the same unit under the same profile replaces an earlier one.
  void add(const CompileRecord& record);

  // `budget` is the extra run time to aim at, as a fraction.
  [[nodiscard]] Result<Trained> train(double budget) const;

  struct Row {
    Features features;
    double share = 0;
  };
  using Program = std::vector<Row>;

 private:
  std::map<std::string, std::map<std::string, Program>> units_by_profile_;
  std::array<double, kProperties.size()> property_us_{};
  double mandatory_us_ = 0;
};

}  // namespace mlwrap
