// The models that have been current in a state folder (docs/formats/model.md).
#pragma once

#include <functional>
#include <memory>

#include "predictor/model.h"

namespace mlwrap {

// The shipped model comes before all of them, and is not stored.
class ModelStore {
 public:
  struct Entry {
    std::string id;
    uint64_t unix_us = 0;
    // Otherwise it was retrained.
    bool imported = false;
    bool rolled_back = false;
    std::string note;
  };

  static std::string index_path(const std::string& state_folder);
  static Result<ModelStore> read(const std::string& state_folder);
  // Saves what `change` has made of the store, unless it fails. Other changes wait meanwhile.
  static Result<> update(const std::string& state_folder,
                         const std::function<Result<>(ModelStore&)>& change);

  // Oldest first.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  // Whether objects that the model chose the modes of may still be used.
  [[nodiscard]] bool accepts(const std::string& id) const;
  [[nodiscard]] bool knows(const std::string& id) const;
  [[nodiscard]] std::string path_of(const std::string& id) const;
  // Whether its file is still kept.
  [[nodiscard]] bool has(const std::string& id) const;
  [[nodiscard]] Result<Model> load(const std::string& id) const;
  // The last one that was not rolled back and can be read.
  [[nodiscard]] Model current() const;
  // What retraining starts from: the last one that was imported, or the shipped one.
  [[nodiscard]] Model root() const;

  Result<> add(const Model& model, bool imported, std::string note);
  // Rolls back all that came after the model; with no id, only the current one.
  Result<> roll_back(const std::string& to);

  // Rolls back that model alone, even if it has never been here.
  void ban(const std::string& id);

  // Retraining leaves a frozen store alone.
  bool frozen = false;
  // What became of the last candidate.
  std::string last_retraining;

 private:
  [[nodiscard]] Model last(bool only_imported) const;
  void remove_old_files() const;

  std::string folder_;
  std::vector<Entry> entries_;
};

}  // namespace mlwrap
