// Remembers which names each folder lacks, by the folder's stamp, for all units. Up to half of a
// compile's inputs are paths that its header search tried in vain.
#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "base/stamp.h"

namespace mlwrap::cache {

class Absences {
 public:
  // True only if the open folder has no entry of that name, not even a broken link. `stamp` is the
  // folder's, taken for this look-up.
  bool lacks(int folder, const Stamp& stamp, const char* name);

 private:
  struct Folder {
    Stamp stamp;
    std::unordered_set<std::string> names;
  };

  std::map<std::pair<uint64_t, uint64_t>, Folder> folders_;
  size_t additions_ = 0;
};

}  // namespace mlwrap::cache
