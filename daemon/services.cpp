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

}  // namespace mlwrap
