// All that the daemon's clients share.
#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "base/state_folder.h"
#include "cache/absences.h"
#include "daemon/advice_cache.h"
#include "daemon/cache_store.h"
#include "daemon/compile_log.h"
#include "daemon/farm_advice.h"
#include "daemon/lull.h"
#include "daemon/prefix_advice.h"
#include "daemon/shared_cache.h"
#include "daemon/slice_advice.h"
#include "report/timeline.h"

namespace mlwrap {

// A compile whose result is not yet stored. Calls with its key wait for it.
struct Flight {
  pid_t wrapper = 0;
};

struct Services {
  static constexpr uint64_t kHitLogQuota = uint64_t{16} << 20;

  explicit Services(const StateFolder& folder)
      : folder(folder),
        counters(folder),
        log(folder.short_path(StateFolder::kLog)),
        hit_log(folder.short_path(StateFolder::kHitLog), kHitLogQuota),
        store(folder.short_path(StateFolder::kIndex), folder.short_path(StateFolder::kEntries)),
        advice(folder.path()),
        timeline(folder) {}

  // The later of the last compile and the last hit. `path` is a source or an output.
  std::optional<CompileRecord> latest(const std::string& path) {
    return hit_log.latest(path).or_else([&] { return log.latest(path); });
  }

  // As `latest`, but a hit comes with all that its compile recorded.
  std::optional<CompileRecord> latest_in_full(const std::string& path);

  void add_entry(const std::string& name, std::string_view file, uint64_t limit) {
    if (file.size() <= limit) store.add(name, file);
    trim_to = store.trim(limit) ? std::nullopt : std::optional(limit);
  }

  // Null if the call has no remote.
  std::shared_ptr<SharedCache> remote_for(const protocol::Begin& request);
  // Gives a function to call until it says that all is uploaded, or that the remotes have failed.
  std::function<bool()> finish_uploads();

  const StateFolder& folder;
  Counters counters;
  protocol::Hello identity = protocol::Hello::own();
  CompileLog log;
  // Apart, so that hits do not push out what training needs.
  CompileLog hit_log;
  CacheStore store;
  cache::FileHashes hashes{store.shelf()};
  cache::Absences absences;
  // The limit of the last client that stored, while the cache is still above it.
  std::optional<uint64_t> trim_to;
  std::map<std::string, std::weak_ptr<Flight>> flights;
  // The output of each call in progress, and whether another call has had the same.
  std::multimap<std::string, bool> writers;
  size_t results_being_packed = 0;
  AdviceCache advice;
  report::Timeline timeline;
  SliceAdviser slicing;
  PrefixAdviser prefixes;
  Lull lull;
  std::map<std::string, protocol::CompilerSupport> compilers;
  FarmAdviser farming;
  size_t clients = 0;
  std::chrono::steady_clock::time_point last_served = std::chrono::steady_clock::now();
  // A client needs a daemon of its own kind: make way as soon as possible.
  bool outdated = false;

  // Runs `work` on another thread, and then `done` on the daemon's own.
  std::function<void(std::function<std::string()> work,
                     std::function<void(const std::string&)> done)>
      offload;
  Post post;
  std::map<remote::Address, std::shared_ptr<SharedCache>> remotes;
};

}  // namespace mlwrap
