#include "daemon/shared_cache.h"

#include "base/digest.h"
#include "base/files.h"
#include "cache/layout.h"

namespace mlwrap {
namespace {

using namespace std::chrono_literals;
using remote::Task;

constexpr auto kBetweenBuilds = 10s;
constexpr auto kMemory = 10min;
constexpr size_t kMostRemembered = 100'000;
constexpr size_t kMostPrefetches = 256;
// A compile earns one part in so many of its time as credit, and a hit all that it saves.
constexpr int kCompileParts = 25;
constexpr int kMostCreditInWaits = 30;

}  // namespace

SharedCache::Search::Search(std::shared_ptr<SharedCache> cache, const std::string& label, Fits fits)
    : cache_(std::move(cache)), fits_(std::move(fits)) {
  if (cache_->credit_ > 0s) labels_ = {label};
}

bool SharedCache::Search::advance() {
  while (ticket_ || (!labels_.empty() && cache_->line_.is_up())) {
    if (!ticket_) {
      ticket_ = cache_->fetch(labels_.back(), Task::look_up);
      labels_.pop_back();
    }
    const auto ticket = std::move(ticket_);
    if (ticket->parcel) {
      examine(*ticket->parcel);
    } else if (Clock::now() < start_ + cache_->address_.wait() && cache_->line_.is_up()) {
      ticket_ = ticket;
      return false;
    } else {
      // A prefetch may only be far back in the queue.
      if (!ticket->prefetched) cache_->line_.time_out();
      labels_.clear();
    }
  }
  if (!found_ && cache_->line_.is_up()) cache_->earn(start_ - Clock::now());
  return true;
}

void SharedCache::Search::examine(const remote::Parcel& parcel) {
  if (cache_->line_.is_up()) cache_->line_.trust();
  const auto first_with = [&](bool same_advice) {
    return std::ranges::find_if(parcel, [&](const remote::Copy& copy) {
      if (!wanted_.empty()) return copy.name == wanted_;
      const auto conditions = copy.conditions();
      return conditions && fits_(*conditions, same_advice);
    });
  };
  auto chosen = first_with(true);
  if (chosen == parcel.end()) chosen = first_with(false);
  if (chosen == parcel.end()) return;
  if (chosen != parcel.begin()) {
    wanted_ = chosen->name;
    labels_ = {wanted_};
    return;
  }
  cache_->keep(*chosen);
  labels_.clear();
  const auto link = std::exchange(found_, true) ? std::nullopt : chosen->link();
  if (link && !cache_->has(link->entry)) {
    wanted_ = link->entry;
    labels_ = {wanted_, chosen->partner};
  }
}

SharedCache::SharedCache(remote::Address address, const StateFolder& folder, Counters& counters,
                         const Post& post)
    : address_(std::move(address)),
      entries_(folder.path() + "/" + StateFolder::kEntries),
      counters_(counters),
      line_(address_, counters, post,
            folder.path() + "/" + StateFolder::kSlowRemoteMark +
                short_id_of(without_secrets(address_.url))) {}

void SharedCache::use(Add add) {
  add_ = std::move(add);
  if (std::exchange(last_use_, Clock::now()) + kBetweenBuilds < Clock::now()) {
    credit_ = std::max<Clock::duration>(credit_, address_.wait());
    trails_hit_.clear();
    pages_read_.clear();
  }
}

bool SharedCache::is_forgotten() const {
  return Clock::now() > last_use_ + kMemory && uploads_.is_empty();
}

bool SharedCache::has(const std::string& name) const {
  return file_exists(cache::entry_path(entries_, name));
}

std::shared_ptr<const SharedCache::Ticket> SharedCache::fetch(const std::string& label, Task task) {
  std::shared_ptr<Ticket>& ticket = under_way_[label];
  if (ticket) return ticket;
  ticket = std::make_shared<Ticket>(std::nullopt, task == Task::prefetch);
  line_.read(task, label, [this, label, ticket](const remote::Receipt& receipt) {
    under_way_.erase(label);
    ticket->parcel.emplace();
    if (receipt.fate != remote::Fate::done) return;
    ticket->parcel = wire::decode<remote::Parcel>(receipt.value).value_or(remote::Parcel());
    if (ticket->prefetched && !ticket->parcel->empty()) keep(ticket->parcel->front());
  });
  return ticket;
}

void SharedCache::keep(const remote::Copy& copy) {
  if (has(copy.name)) return;
  add_(copy.name, copy.file);
  if (fetched_.size() >= kMostRemembered) fetched_.clear();
  fetched_[copy.name] = copy.bookmark;
}

void SharedCache::earn(Clock::duration time) {
  credit_ = std::clamp<Clock::duration>(credit_ + time, -address_.wait(),
                                        kMostCreditInWaits * address_.wait());
}

void SharedCache::note_compile(uint64_t wall_us) {
  earn(std::chrono::microseconds(wall_us) / kCompileParts);
}

// One hit on a trail may be all that an incremental build needs.
void SharedCache::note_hit(const std::string& name, uint64_t saved_us) {
  const auto fetched = fetched_.extract(name);
  if (!fetched) return;
  counters_.add(Counter::remote_hits);
  earn(std::chrono::microseconds(std::min<uint64_t>(saved_us, UINT32_MAX)));
  const auto [trail, page] = fetched.mapped();
  if (trails_hit_.insert(trail).second) return;
  read_ahead({trail, page});
  read_ahead({trail, page + 1});
}

void SharedCache::read_ahead(remote::Bookmark bookmark) {
  if (!line_.is_up() || !pages_read_.insert(bookmark).second) return;
  line_.read(Task::get, bookmark.label(), [this](const remote::Receipt& receipt) {
    constexpr size_t kMostPageBytes = 256 * remote::kStopsOnAPage;
    if (receipt.fate != remote::Fate::done || receipt.value.size() > kMostPageBytes) return;
    using Page = std::vector<remote::Stop>;
    for (const auto& [label, entry] : wire::decode<Page>(receipt.value).value_or(Page())) {
      if (cache::is_entry_name(entry) && !has(entry) && under_way_.size() < kMostPrefetches)
        fetch(label, Task::prefetch);
    }
  });
}

void SharedCache::upload(const remote::Stop& result, const remote::Stop& slice) {
  if (address_.read_only) return;
  uploads_.add(result.label, cache::entry_path(entries_, result.entry), "");
  if (!slice.entry.empty())
    uploads_.add(slice.label, cache::entry_path(entries_, slice.entry), result.label);
}

void SharedCache::tend(bool idle) {
  line_.tend();
  uploads_.tend(idle);
}

}  // namespace mlwrap
