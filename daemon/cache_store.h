// The cache on disk: entry files, and an index of them in LMDB (docs/formats/databases.md). The
// files are the truth. The index can be rebuilt from their names, one shard at a time.
#pragma once

#include <array>
#include <vector>

#include "cache/file_hashes.h"
#include "cache/layout.h"
#include "daemon/database.h"

namespace mlwrap {

class CacheStore {
 public:
  struct Usage {
    uint64_t entries = 0;
    uint64_t bytes = 0;

    static auto fields(auto& self) { return std::tie(self.entries, self.bytes); }
  };

  CacheStore(const std::string& index_path, std::string folder);

  // The names of the entries that have the key, most recently used first.
  std::vector<std::string> entries_for(const std::string& key);
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return cache::entry_path(folder_, name);
  }

  void add(const std::string& name, std::string_view file);
  // Moves the file in. Returns whether it could.
  bool adopt(const std::string& name, const std::string& path);
  // Removes those whose names start so and that have not been used for an hour, as far as it takes
  // to bring all of them down to the size. Returns whether they now fit.
  bool confine(const std::string& start, uint64_t bytes);
  void touch(const std::string& name);
  void remove(const std::string& name);

  // Removes the least recently used entries, but only a few milliseconds' worth. Returns whether
  // the cache now fits.
  bool trim(uint64_t bytes);

  // Makes the index agree with the shard's files.
  void survey(size_t shard);
  // Surveys some of the shards of which the index knows nothing. Returns whether all are known.
  bool heal();

  Usage usage();
  cache::FileHashes::Shelf shelf();
  void commit() { database_.commit(); }

 private:
  struct Row {
    uint64_t last_use = 0;
    uint64_t bytes = 0;

    static auto fields(auto& self) { return std::tie(self.last_use, self.bytes); }
  };

  std::optional<Row> row(const std::string& name);
  // Null forgets the entry.
  void set_row(const std::string& name, std::optional<Row> now);
  Usage& shard_usage(size_t shard);
  void notice_new_index();
  uint64_t next_use();

  Database database_;
  std::string folder_;
  // Absent until the shard has been looked at.
  std::array<std::optional<Usage>, cache::kShards> shards_;
  uint64_t generation_ = 0;
  uint64_t last_use_ = 0;
};

}  // namespace mlwrap
