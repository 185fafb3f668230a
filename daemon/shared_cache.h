// One remote, as a second level of the cache. What is found there is copied into the local cache,
// where the usual look-up judges it.
#pragma once

#include <set>
#include <unordered_map>

#include "base/state_folder.h"
#include "daemon/uploads.h"

namespace mlwrap {

class SharedCache {
 public:
  using Clock = Backoff::Clock;
  using Add = std::function<void(const std::string& name, std::string_view file)>;
  // As `CacheVisit::fits`.
  using Fits = std::function<bool(const cache::Conditions&, bool same_advice)>;

  // A parcel that has been asked for.
  struct Ticket {
    std::optional<remote::Parcel> parcel;
    bool prefetched = false;
  };

  // One compile's search for an entry that fits. It takes up to four round trips, and the wait.
  class Search {
   public:
    Search(std::shared_ptr<SharedCache> cache, const std::string& label, Fits fits);
    // Goes as far as it can without waiting. Returns whether it is over.
    bool advance();
    [[nodiscard]] bool found_something() const { return found_; }

   private:
    void examine(const remote::Parcel& parcel);

    std::shared_ptr<SharedCache> cache_;
    Fits fits_;
    Clock::time_point start_ = Clock::now();
    // Where to look next, from the back.
    std::vector<std::string> labels_;
    // Empty until an entry has been chosen.
    std::string wanted_;
    std::shared_ptr<const Ticket> ticket_;
    bool found_ = false;
  };

  // The references must outlive it.
  SharedCache(remote::Address address, const StateFolder& folder, Counters& counters,
              const Post& post);

  // For each call. `add` puts an entry into the local cache, within the caller's limit.
  void use(Add add);
  [[nodiscard]] bool is_forgotten() const;

  // Counts the hit if the entry came from here, and fetches what is likely to come next.
  void note_hit(const std::string& name, uint64_t saved_us);
  void note_compile(uint64_t wall_us);
  // `slice` is the entry that links to the result, with its label, if there is one.
  void upload(const remote::Stop& result, const remote::Stop& slice);

  void tend(bool idle);
  Uploads& uploads() { return uploads_; }
  void close() { line_.close(); }

 private:
  std::shared_ptr<const Ticket> fetch(const std::string& label, remote::Task task);
  void keep(const remote::Copy& copy);
  void read_ahead(remote::Bookmark bookmark);
  [[nodiscard]] bool has(const std::string& name) const;
  void earn(Clock::duration time);

  const remote::Address address_;
  std::string entries_;
  Counters& counters_;
  Add add_;
  RemoteLine line_;
  Uploads uploads_{line_, counters_};
  Clock::time_point last_use_;
  // How long misses may yet wait, so that a remote which is slow but in time cannot hurt either.
  Clock::duration credit_ = address_.wait();
  std::unordered_map<std::string, std::shared_ptr<Ticket>> under_way_;
  // The entries that came from here, until their first hit.
  std::unordered_map<std::string, remote::Bookmark> fetched_;
  std::set<uint64_t> trails_hit_;
  std::set<remote::Bookmark> pages_read_;
};

}  // namespace mlwrap
