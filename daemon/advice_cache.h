// Keeps parsed profiles, modes and models, for as long as their files are unchanged.
#pragma once

#include <list>
#include <memory>

#include "daemon/protocol.h"
#include "predictor/model_store.h"

namespace mlwrap {

class AdviceCache {
 public:
  explicit AdviceCache(std::string state_folder) : state_folder_(std::move(state_folder)) {}

  // Each client's own settings apply. The error names file, line and cause.
  Result<Advice> load(const protocol::Begin& request);

  // These two are as of the last `load`. Whether objects of that stored model, if any, may be used.
  // Only a team's cache can hold those of an unknown one.
  [[nodiscard]] bool accepts(const std::string& id, bool in_a_team) const;
  // Empty for the shipped model.
  [[nodiscard]] std::string file_of(const Model& current) const;

 private:
  struct Stored {
    ModelStore store;
    Model current;
  };

  template <class T>
  struct Entry {
    std::string path;
    std::vector<std::optional<Stamp>> stamps;
    Result<std::shared_ptr<const T>> value;
  };

  template <class T, class Read>
  static Result<std::shared_ptr<const T>> fetch(std::list<Entry<T>>& entries,
                                                const std::string& path,
                                                std::span<const std::string> files, Read read);

  std::shared_ptr<const Model> current_model();

  std::string state_folder_;
  // Null if there is no store, or a damaged one.
  std::shared_ptr<const Stored> stored_;
  // Most recently used first.
  std::list<Entry<Stored>> stores_;
  std::list<Entry<Model>> models_;
  std::list<Entry<Profile>> profiles_;
  std::list<Entry<Pins>> pins_;
};

}  // namespace mlwrap
