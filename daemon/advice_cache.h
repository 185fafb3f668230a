// Keeps parsed profiles, modes and models, for as long as their files are unchanged.
#pragma once

#include <list>
#include <memory>

#include "daemon/protocol.h"

namespace mlwrap {

class AdviceCache {
 public:
  // Each client's own settings apply. The error names file, line and cause.
  Result<Advice> load(const protocol::Begin& request);

 private:
  template <class T>
  struct Entry {
    std::string path;
    std::vector<std::optional<Stamp>> stamps;
    Result<std::shared_ptr<const T>> value;
  };

  template <class T, class Read>
  static Result<std::shared_ptr<const T>> fetch(std::list<Entry<T>>& entries,
                                                const std::string& path,
                                                const std::vector<std::string>& files, Read read);

  // Most recently used first.
  std::list<Entry<Model>> models_;
  std::list<Entry<Profile>> profiles_;
  std::list<Entry<Pins>> pins_;
};

}  // namespace mlwrap
