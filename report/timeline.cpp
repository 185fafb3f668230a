#include "report/timeline.h"

#include <fcntl.h>

#include <boost/filesystem/path.hpp>
#include <ranges>

#include "base/files.h"
#include "base/wire.h"

namespace mlwrap::report {
namespace {

// Starts each record. No text has these bytes, and no number in the wire encoding.
constexpr std::string_view kRecordMark = "\xff\xfe\xfd\xfc\xfb\xfa\xf9\xf8\xf7\xf6\xf5";
constexpr const char* kOlderSuffix = ".old";

constexpr size_t kMostHeaders = 16;
constexpr std::array kHeaderSuffixes{".h",   ".H",   ".hh",  ".hpp", ".hxx",
                                     ".inc", ".inl", ".ipp", ".def"};

bool is_a_header(const std::string& path) {
  return path.contains("include/") || std::ranges::any_of(kHeaderSuffixes, [&](const char* suffix) {
           return path.ends_with(suffix);
         });
}

std::vector<TimedHeader> largest_headers(const CompileRecord& record,
                                         const std::vector<cache::Observation>& inputs,
                                         const std::string& working_folder) {
  std::vector<const cache::Observation*> headers;
  for (const cache::Observation& input : inputs) {
    if (input.kind == cache::InputKind::contents && is_a_header(input.name))
      headers.push_back(&input);
  }
  // A header may have been reached by two paths.
  const auto identity = [](const cache::Observation* one) {
    return std::pair(one->stamp.size, one->stamp.inode);
  };
  std::ranges::sort(headers, std::greater(), identity);
  headers.erase(std::ranges::unique(headers, {}, identity).begin(), headers.end());
  uint64_t bytes = 1 + stamp_of(record.source).value_or(Stamp{}).size;
  for (const cache::Observation* header : headers) bytes += header->stamp.size;
  std::vector<TimedHeader> timed;
  for (const cache::Observation* header : headers | std::views::take(kMostHeaders)) {
    timed.push_back({boost::filesystem::path(absolute_path(header->name, working_folder))
                         .lexically_normal()
                         .string(),
                     record.outcome.front_end_us * header->stamp.size / bytes});
  }
  return timed;
}

Fate fate_of(const CompileRecord& record) {
  if (record.restored) return record.slice.hit ? Fate::slice_hit : Fate::hit;
  if (record.ending == Ending::retried) return Fate::retried;
  return record.ending == Ending::failed ? Fate::failed : Fate::compiled;
}

}  // namespace

TimedCall TimedCall::of(const CompileRecord& record, uint64_t start_us, uint64_t saved_us,
                        const std::vector<cache::Observation>& inputs,
                        const std::string& working_folder) {
  TimedCall call{
      start_us, record.source, record.output, fate_of(record), record.miss, {}, saved_us, {}, {}};
  uint64_t passes_us = 0;
  for (const auto& [facts, decision, outcome] :
       std::views::zip(record.facts.functions, record.decisions, record.outcome.functions)) {
    const bool retried = call.fate == Fate::retried;
    call.functions.push_back({facts.symbol.name, retried ? "full" : decision.mode_name,
                              retried ? Reason::remembered : decision.reason, outcome.guards,
                              outcome.total_us()});
    passes_us += outcome.total_us();
  }
  if (record.outcome.front_end_us > 0)
    call.headers = largest_headers(record, inputs, working_folder);

  // The plugin tells CPU time, which must fit into the time by the wall.
  uint64_t left = record.unix_us - std::min(start_us, record.unix_us);
  const auto book = [&](Part part, uint64_t us, uint64_t& from) {
    from -= call.part_us[index_of(part)] = std::min(us, from);
  };
  uint64_t compiler = std::min(record.wall_us, left);
  left -= compiler;
  book(Part::front_end, record.outcome.front_end_us, compiler);
  book(Part::early_passes, record.outcome.early_passes_us, compiler);
  book(Part::passes, passes_us, compiler);
  book(Part::rest, compiler, compiler);
  book(Part::slicing, record.slice.finding_us, left);
  const bool by_slice = call.fate == Fate::slice_hit;
  book(call.fate == Fate::retried ? Part::retry : (by_slice ? Part::slicing : Part::cache), left,
       left);
  return call;
}

void Timeline::append(const TimedCall& call) {
  if (!file_) size_ = stamp_of(path_).value_or(Stamp{}).size;
  if (size_ >= quota_ && rename(path_.c_str(), (path_ + kOlderSuffix).c_str()) == 0) {
    file_.close();
    size_ = 0;
  }
  if (!file_)
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  const std::string bytes = std::string(kRecordMark) + wire::encode(call);
  if (write_all(file_.get(), bytes)) size_ += bytes.size();
}

void Timeline::read_backwards(const std::function<bool(TimedCall)>& visit) const {
  for (const std::string& path : {path_, path_ + kOlderSuffix}) {
    const std::string bytes = read_file(path).value_or("");
    std::string_view rest = bytes;
    for (size_t mark = 0; (mark = rest.rfind(kRecordMark)) != std::string_view::npos;
         rest = rest.substr(0, mark)) {
      auto call = wire::decode<TimedCall>(rest.substr(mark + kRecordMark.size()));
      if (call && !visit(std::move(*call))) return;
    }
  }
}

}  // namespace mlwrap::report
