#include "daemon/services.h"

#include "daemon/cache_visit.h"

namespace mlwrap {

std::optional<CompileRecord> Services::latest_in_full(const std::string& path) {
  auto record = latest(path);
  auto original =
      record && record->restored ? read_record(store.path_of(record->entry)) : std::nullopt;
  if (!original) return record;
  original->unix_us = record->unix_us;
  original->source = record->source;
  original->output = record->output;
  original->entry = record->entry;
  original->restored = true;
  original->slice.hit = record->slice.hit;
  original->miss = {};
  return original;
}

std::shared_ptr<SharedCache> Services::remote_for(const protocol::Begin& request) {
  if (request.remote.url.empty()) return nullptr;
  std::shared_ptr<SharedCache>& shared = remotes[request.remote];
  if (!shared) shared = std::make_shared<SharedCache>(request.remote, folder, counters, post);
  shared->use(std::bind_back(std::bind_front(&Services::add_entry, this), request.max_bytes));
  return shared;
}

std::function<bool()> Services::finish_uploads() {
  return [this, hurried = false]() mutable {
    if (!hurried && results_being_packed > 0 && !remotes.empty()) return false;
    bool settled = true;
    for (const auto& [address, shared] : remotes) {
      if (!hurried) shared->uploads().hurry();
      settled &= shared->uploads().is_settled();
    }
    hurried = true;
    return settled;
  };
}

}  // namespace mlwrap
