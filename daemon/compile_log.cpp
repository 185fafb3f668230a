#include "daemon/compile_log.h"

#include "base/digest.h"
#include "base/wire.h"

namespace mlwrap {
namespace {

constexpr std::string_view kExtentKey = "extent";
constexpr std::string_view kLabelsKey = "labels";
constexpr std::string_view kRecordPrefix = "record/";
constexpr size_t kPageBytes = size_t{1} << 20;

std::string record_key(uint64_t number) { return std::string(kRecordPrefix) + ordered_key(number); }
std::string latest_key(const std::string& path) { return "latest/" + digest_of(path); }

std::string prefix_key(const std::string& output) { return "prefix/" + digest_of(output); }

std::string retry_key(const std::string& source, const std::string& output) {
  return "retry/" + digest_of(wire::encode(source, output));
}

std::optional<CompileRecord> decode_record(std::optional<std::string_view> bytes) {
  auto record = wire::decode<CompileRecord>(bytes.value_or(""));
  return record && record->consistent() ? record : std::nullopt;
}

}  // namespace

CompileLog::Extent CompileLog::extent() {
  if (const auto stored = wire::decode<Extent>(database_.get(kExtentKey).value_or("")))
    return *stored;
  Extent counted;
  database_.scan(kRecordPrefix, [&](std::string_view key, std::optional<std::string_view> value) {
    if (!value) return true;
    if (counted.next == 0) counted.first = number_in_key(key);
    counted.next = number_in_key(key) + 1;
    counted.bytes += value->size();
    return true;
  });
  return counted;
}

void CompileLog::append(const CompileRecord& record) {
  Extent now = extent();
  const std::string bytes = wire::encode(record);
  const std::string key = record_key(now.next++);
  database_.put(key, bytes);
  database_.put(latest_key(record.source), key);
  database_.put(latest_key(record.output), key);
  now.bytes += bytes.size();
  while (now.bytes > quota_ && now.first + 1 < now.next) drop_oldest(now);
  // Damaged records leave without taking their size along.
  if (now.first + 1 == now.next) now.bytes = bytes.size();
  database_.put(kExtentKey, wire::encode(now));
  const auto labels =
      std::ranges::count_if(record.outcome.functions, &FunctionOutcome::is_labelled);
  if (labels > 0) set_new_labels(new_labels() + labels);
}

uint64_t CompileLog::new_labels() {
  return wire::decode<uint64_t>(database_.get(kLabelsKey).value_or("")).value_or(0);
}

void CompileLog::set_new_labels(uint64_t count) { database_.put(kLabelsKey, wire::encode(count)); }

void CompileLog::drop_oldest(Extent& extent) {
  const std::string key = record_key(extent.first++);
  const std::string bytes = database_.get(key).value_or("");
  extent.bytes -= std::min<uint64_t>(bytes.size(), extent.bytes);
  database_.erase(key);
  const auto record = decode_record(bytes);
  if (!record) return;
  if (database_.get(latest_key(record->output)) == key) {
    forget(record->source, record->output);
    database_.erase(prefix_key(record->output));
  }
  for (const std::string& path : {record->source, record->output}) {
    if (database_.get(latest_key(path)) == key) database_.erase(latest_key(path));
  }
}

std::optional<CompileRecord> CompileLog::latest(const std::string& path) {
  const auto key = database_.get(latest_key(path));
  return key ? decode_record(database_.get(*key)) : std::nullopt;
}

void CompileLog::outdate(const CompileRecord& later) {
  for (const std::string& path : {later.source, later.output}) database_.erase(latest_key(path));
}

protocol::Records CompileLog::read_from(uint64_t position) {
  protocol::Records page;
  size_t bytes = 0;
  const auto add = [&](std::string_view key, std::optional<std::string_view> value) {
    if (auto record = decode_record(value)) {
      page.records.push_back(std::move(*record));
      page.next_position = number_in_key(key) + 1;
      bytes += value.value_or("").size();
    }
    return bytes < kPageBytes;
  };
  database_.scan(kRecordPrefix, add, record_key(position));
  return page;
}

uint64_t CompileLog::size() {
  const Extent now = extent();
  return now.next - now.first;
}

std::optional<std::string> CompileLog::remembered(const std::string& source,
                                                  const std::string& output) {
  return database_.get(retry_key(source, output));
}

void CompileLog::remember(const std::string& source, const std::string& output,
                          const std::string& digest) {
  database_.put(retry_key(source, output), digest);
}

CompileLog::PrefixNote CompileLog::prefix_note(const std::string& output) {
  return wire::decode<PrefixNote>(database_.get(prefix_key(output)).value_or(""))
      .value_or(PrefixNote{});
}

void CompileLog::set_prefix_note(const std::string& output, const PrefixNote& note) {
  if (note.text.empty()) return database_.erase(prefix_key(output));
  database_.put(prefix_key(output), wire::encode(note));
}

void CompileLog::forget(const std::string& source, const std::string& output) {
  database_.erase(retry_key(source, output));
}

}  // namespace mlwrap
