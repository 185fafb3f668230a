// A profile: where a workload spent its time (docs/profiles.md).
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "predictor/names.h"
#include "predictor/unit.h"

namespace mlwrap {

struct SampledFunction {
  uint64_t samples = 0;
  uint64_t bytes = 0;
  // Without any clone suffix. A static has its source's name in front: "btree.c:balance".
  std::string name;
};

// A program or shared library, with all its functions, sampled or not.
struct SampledBinary {
  std::string name;
  std::vector<SampledFunction> functions;
};

std::string format_profile(const std::vector<SampledBinary>& binaries);

// A profile that only names the hot functions. All others are cold.
std::string format_profile(const std::vector<std::string>& hot_patterns);

class Profile {
 public:
  struct Heat {
    // `bare` only for a function that was never seen running.
    Tier tier = Tier::bare;
    // Of all samples.
    float share = 0;
  };

  static Result<Profile> parse(const std::string& path, std::string_view text);

  // Nothing for a function that is new since the profile.
  [[nodiscard]] std::optional<Heat> find(const std::string& source, const Symbol& symbol) const;

  // Whether it was made from a list of names, which says nothing of shares or of new functions.
  [[nodiscard]] bool is_name_list() const { return heat_.empty(); }
  [[nodiscard]] const std::string& id() const { return id_; }

 private:
  void rate(const SampledBinary& binary, uint64_t all_samples);

  std::unordered_map<std::string, Heat> heat_;
  // By their names alone.
  std::unordered_map<std::string, Heat> statics_;
  FunctionPatterns hot_;
  std::string id_;
};

}  // namespace mlwrap
