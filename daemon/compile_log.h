// The daemon's memory of past compiles (docs/formats/databases.md).
#pragma once

#include "daemon/database.h"
#include "daemon/protocol.h"

namespace mlwrap {

class CompileLog {
 public:
  // The oldest records make way once the log holds this much.
  static constexpr uint64_t kDefaultQuota = uint64_t{96} << 20;

  explicit CompileLog(const std::string& path, uint64_t quota = kDefaultQuota)
      : database_(path), quota_(quota) {}

  void append(const CompileRecord& record);
  // `path` is a source or an output.
  std::optional<CompileRecord> latest(const std::string& path);
  // Leaves the source and the output of this record with no latest one.
  void outdate(const CompileRecord& later);
  protocol::Records read_from(uint64_t position);
  uint64_t size();

  // How many functions `append` has brought labels of, since this was last set.
  uint64_t new_labels();
  void set_new_labels(uint64_t count);

  // Units whose tuned compile had to be repeated, with a digest of their source at the time.
  std::optional<std::string> remembered(const std::string& source, const std::string& output);
  void remember(const std::string& source, const std::string& output, const std::string& digest);
  void forget(const std::string& source, const std::string& output);

  // Of the unit with that output.
  struct PrefixNote {
    std::string text{};
    // Its includes are not to be precompiled, until it prints nothing.
    bool spoiled = false;
    // How often in a row it has been compiled because only its source had changed.
    uint32_t edits = 0;

    static auto fields(auto& self) { return std::tie(self.text, self.spoiled, self.edits); }
  };
  PrefixNote prefix_note(const std::string& output);
  void set_prefix_note(const std::string& output, const PrefixNote& note);

  void commit() { database_.commit(); }

 private:
  // The records are numbered from `first` up to, but without, `next`.
  struct Extent {
    uint64_t first = 0;
    uint64_t next = 0;
    uint64_t bytes = 0;

    static auto fields(auto& self) { return std::tie(self.first, self.next, self.bytes); }
  };

  Extent extent();
  void drop_oldest(Extent& extent);

  Database database_;
  uint64_t quota_;
};

}  // namespace mlwrap
