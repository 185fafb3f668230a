#include "daemon/compile_talk.h"

#include "base/digest.h"
#include "base/text.h"
#include "base/wire.h"
#include "predictor/model.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

constexpr size_t kMostCompilers = 256;

// As after Ctrl-Z.
bool is_stopped(pid_t process) {
  return contains(read_file("/proc/" + std::to_string(process) + "/stat").value_or(""), ") T ");
}

}  // namespace

CompileTalk::CompileTalk(Services& services, protocol::Begin request, Advice advice, pid_t wrapper)
    : services_(services),
      request_(std::move(request)),
      advice_(std::move(advice)),
      wrapper_(wrapper),
      remote_(services.remote_for(request_)) {
  record_.source = request_.source;
  record_.output = request_.output;
  record_.policy = request_.policy;
  record_.miss = request_.no_look_up;
  services_.lull.begin_call();
}

CompileTalk::~CompileTalk() {
  services_.lull.end_call();
  if (claim_) services_.writers.erase(*claim_);
}

// Two compilers may even write into one file, which no stamp would show.
void CompileTalk::claim_output() {
  if (claim_) return;
  claim_ = services_.writers.emplace(request_.output, false);
  const auto [first, end] = services_.writers.equal_range(request_.output);
  if (std::next(first) != end)
    std::for_each(first, end, [](auto& writer) { writer.second = true; });
}

std::optional<bool> CompileTalk::search_remote(const std::string& label) {
  if (!remote_) return false;
  if (!search_) search_.emplace(remote_, label, std::bind_front(&CacheVisit::fits, &visit_));
  if (!search_->advance()) return std::nullopt;
  return std::exchange(search_, std::nullopt)->found_something();
}

std::optional<protocol::Opening> CompileTalk::open() {
  if (request_.no_look_up) return open_for_compile();
  protocol::Opening opening;
  if (!search_) {
    opening.hit = visit_.look_up();
    opening.busy = opening.hit.empty() && must_wait();
    if (opening.busy) return opening;
  }
  if (opening.hit.empty()) {
    if (request_.stores && !own_flight_) start_flight();
    const auto fetched = search_remote(visit_.label());
    if (!fetched) return std::nullopt;
    if (*fetched) opening.hit = visit_.look_up();
  }
  chore_ = opening.hit.empty() ? Chore::explain_miss : Chore::note_hit;
  if (opening.hit.empty()) return open_for_compile();
  claim_output();
  record_.entry = opening.hit;
  opening.saved_us = saved_us_ = visit_.time_saved_us();
  if (remote_) remote_->note_hit(record_.entry, saved_us_);
  return opening;
}

void CompileTalk::start_flight() {
  std::erase_if(services_.flights, [](const auto& entry) { return entry.second.expired(); });
  services_.flights[visit_.flight_key()] = own_flight_ = std::make_shared<Flight>(Flight{wrapper_});
}

protocol::Opening CompileTalk::open_for_compile() {
  protocol::Opening opening;
  claim_output();
  if (request_.stores && !own_flight_) start_flight();
  record_.model_id = advice_.model->id;
  record_.choosers_id = advice_.model->choosers_id;
  if (advice_.profile) record_.profile_id = advice_.profile->id();
  remembered_ = services_.log.remembered(request_.source, request_.output);
  const auto known = services_.compilers.find(request_.compiler);
  if (known != services_.compilers.end()) opening.support = known->second;
  opening.remembered = remembered_ && may_skip_passes(request_.policy);
  opening.stays_here = services_.farming.stays_here(request_.output);
  opening.model_file =
      request_.model.empty() ? services_.advice.file_of(*advice_.model) : request_.model;
  return opening;
}

bool CompileTalk::must_wait() {
  if (!awaited_) {
    const auto other = services_.flights.find(visit_.flight_key());
    if (other == services_.flights.end()) return false;
    awaited_ = other->second;
  }
  const auto flight = awaited_->lock();
  return flight && !is_stopped(flight->wrapper);
}

void CompileTalk::learn(const protocol::CompilerSupport& support) {
  if (services_.compilers.size() >= kMostCompilers) services_.compilers.clear();
  services_.compilers[request_.compiler] = support;
}

protocol::SliceAdvice CompileTalk::advise(const std::string& family) {
  family_ = request_.compiler + family;
  auto earlier = services_.latest_in_full(record_.output);
  if (earlier && earlier->source != record_.source) earlier.reset();
  was_spoiled_ = earlier && earlier->slice.spoiled;
  return services_.slicing.advise(family_, earlier, record_.miss.reason == Counter::input_changed);
}

std::optional<protocol::SliceFound> CompileTalk::find_slice(const std::string& key) {
  auto found = search_ ? std::nullopt : visit_.look_up_slice(key);
  slice_label_ = visit_.label_of_slice(key);
  if (!found) {
    const auto fetched = search_remote(slice_label_);
    if (!fetched) return std::nullopt;
    if (*fetched) found = visit_.look_up_slice(key);
  }
  if (!found) return protocol::SliceFound{};
  std::tie(slice_entry_, link_) = std::move(*found);
  return protocol::SliceFound{link_, slice_entry_->conditions.compile_us};
}

protocol::PrefixAdvice CompileTalk::advise(protocol::AskAboutPrefix question) {
  return prefix_.emplace(services_, request_, std::move(question)).advise(record_.miss);
}

protocol::PrefixAdvice CompileTalk::keep(protocol::KeepPrefix made) {
  return prefix_ ? prefix_->keep(std::move(made)) : protocol::PrefixAdvice{};
}

protocol::Done CompileTalk::vouch(std::vector<cache::Input> inputs) {
  return {.saved_us = 0, .miss = visit_.vouch(std::move(inputs)), .unstored = {}};
}

protocol::Done CompileTalk::reuse(cache::Harvest harvest) {
  if (!slice_entry_) return {};
  record_.entry = link_.entry;
  record_.miss = {};
  record_.slice.hit = true;
  saved_us_ = slice_entry_->conditions.compile_us;
  chore_ = Chore::note_hit;
  if (remote_) remote_->note_hit(link_.entry, saved_us_);
  reused_ = read_record(services_.store.path_of(link_.entry));
  if (!reused_ || !request_.stores || harvest.outputs.empty()) return {};
  auto admitted = visit_.admit(harvest, *reused_, &slice_entry_->conditions);
  if (!admitted) return {.saved_us = 0, .miss = {}, .unstored = admitted.error()};
  record_.entry = std::move(admitted->name);
  conditions_ = std::move(admitted->conditions);
  outputs_ = std::move(harvest.outputs);
  chore_ = Chore::store_again;
  return {};
}

UnitPlan CompileTalk::plan(UnitFacts facts) {
  record_.facts = std::move(facts);
  const bool is_link = request_.call.source.empty();
  record_.decisions = decide(is_link ? "" : record_.source, record_.facts, advice_);
  record_.origin = origin_of(record_.decisions, advice_);
  if (remembered_ && remembered_->substr(kDigestBytes) != extras_digest()) remembered_.reset();
  if (remembered_ && may_skip_passes(advice_.policy)) {
    // The record keeps the extras that were asked for, since others would deserve another try.
    for (Decision& decision : record_.decisions) {
      decision = {.mode = kFullMode.with(decision.mode.extras),
                  .reason = Reason::remembered,
                  .share = decision.share,
                  .watched = decision.watched};
    }
  }
  return plan_of(record_.decisions, record_.origin);
}

Answer CompileTalk::answer(const Question& question) const {
  return {choose_extras(advice_.model->choosers, question.trees)};
}

protocol::Done CompileTalk::finish(protocol::Finish report) {
  record_.unix_us = unix_us();
  record_.ending = report.ending;
  record_.discarded_messages = std::move(report.discarded_messages);
  record_.wall_us = report.wall_us;
  record_.outcome = std::move(report.outcome);
  record_.outcome.functions.resize(record_.decisions.size());  // The compiler may have crashed.
  record_.unstored = std::move(report.unstored);
  record_.slice = std::move(report.slice.record);
  // A slice that has misled GCC is tried again only once an edit has made the daemon forget the
  // retry.
  record_.slice.spoiled |= was_spoiled_ && remembered_;
  services_.slicing.learn(family_, record_);
  if (prefix_) {
    visit_.inherit(prefix_->finish(report.prefix, report.quiet, record_.outcome.front_end_us));
  } else if (!report.prefix.note.empty()) {
    services_.log.set_prefix_note(request_.output, {report.prefix.note});
  }
  if (remote_) remote_->note_compile(report.wall_us);
  services_.farming.learn(request_.output, report.farming, report.quiet);
  const bool by_edit = record_.miss.reason == Counter::input_changed ||
                       record_.miss.reason == Counter::source_changed;
  if (by_edit && !report.slice.changes.empty())
    record_.miss.detail += "; in its slice, " + report.slice.changes;
  if (!report.kept_here.empty())
    record_.miss.detail +=
        (record_.miss.detail.empty() ? "" : "; ") + ("not distributed, as " + report.kept_here);
  slice_entry_.reset();
  chore_ = Chore::store;
  // Before the reply, since the build may change the inputs as soon as the wrapper has ended.
  update_memory(report.late_message);
  if (request_.stores && claim_ && (*claim_)->second) {
    record_.unstored = {Counter::output_contested, request_.output};
  } else if (prefix_ && report.prefix.used && !prefix_->is_as_advised()) {
    record_.unstored = {Counter::input_unstable, "its precompiled includes"};
  } else if (request_.stores && !report.harvest.outputs.empty()) {
    if (auto admitted = visit_.admit(report.harvest, record_)) {
      record_.entry = std::move(admitted->name);
      conditions_ = std::move(admitted->conditions);
      slice_entry_ = visit_.admit_slice(report.slice, conditions_, record_);
      link_.named_files = report.slice.named_files;
      slice_label_ = visit_.label_of_slice(report.slice.key);
      outputs_ = std::move(report.harvest.outputs);
    } else {
      record_.unstored = admitted.error();
    }
  }
  double saved = 0;
  for (size_t i = 0; i < record_.decisions.size(); ++i) {
    saved +=
        advice_.model->microseconds_saved(record_.applied_mode(i), record_.outcome.functions[i]);
  }
  saved_us_ = static_cast<uint64_t>(saved);
  inputs_ = std::move(report.harvest.observations);
  return {.saved_us = saved_us_, .miss = record_.miss, .unstored = record_.unstored};
}

void CompileTalk::catch_up() {
  switch (std::exchange(chore_, Chore::none)) {
    case Chore::none:
      break;
    case Chore::note_hit:
      services_.store.touch(record_.entry);
      note_hit();
      break;
    case Chore::store_again:
      store(*reused_);
      note_hit();
      break;
    case Chore::explain_miss: {
      const auto earlier = services_.latest(record_.output);
      record_.miss = visit_.explain_miss(earlier ? earlier : services_.latest(record_.source));
      break;
    }
    case Chore::store:
      if (!record_.entry.empty()) store(record_);
      own_flight_.reset();
      services_.log.append(record_);
      services_.hit_log.outdate(record_);
      note_times();
      break;
  }
}

void CompileTalk::note_hit() {
  record_.unix_us = unix_us();
  record_.restored = true;
  services_.hit_log.append(record_);
  note_times();
  own_flight_.reset();
}

void CompileTalk::note_times() {
  services_.prefixes.earn(saved_us_, record_.wall_us);
  services_.timeline.append(report::TimedCall::of(record_, request_.started_us, saved_us_, inputs_,
                                                  request_.call.working_folder));
}

// The slice's entry always links to the newest copy of the result, which is the last to be evicted.
void CompileTalk::store(const CompileRecord& record) {
  ++services_.results_being_packed;
  auto pack = [name = record_.entry,
               parts = std::array{wire::encode(conditions_), std::move(outputs_),
                                  wire::encode(record)}] { return cache::pack(name, parts); };
  link_.entry = record_.entry;
  // The flight ends when this has run.
  const auto add = [&services = services_, link = link_, slice = std::move(slice_entry_),
                    limit = request_.max_bytes, flight = own_flight_, remote = remote_,
                    label = visit_.label(), slice_label = slice_label_](const std::string& file) {
    --services.results_being_packed;
    services.add_entry(link.entry, file, limit);
    if (slice) {
      const std::array parts{wire::encode(slice->conditions), wire::encode(link), std::string()};
      services.add_entry(slice->name, cache::pack(slice->name, parts), limit);
    }
    if (remote) remote->upload({label, link.entry}, {slice_label, slice ? slice->name : ""});
  };
  services_.offload(std::move(pack), add);
}

// Empty if there are none.
std::string CompileTalk::extras_digest() const {
  std::string all;
  for (size_t i = 0; i < record_.decisions.size(); ++i) {
    const Extras& extras = record_.decisions[i].mode.extras;
    if (extras != Extras{})
      all += wire::encode(record_.facts.functions[i].symbol, extras, record_.choosers_id);
  }
  return all.empty() ? all : digest_of(all);
}

// A unit stays remembered until an edit has silenced it: an unchanged one would only be retried
// again.
void CompileTalk::update_memory(bool late_message) {
  const bool retried = record_.ending == Ending::retried;
  if (!retried && (!remembered_ || record_.ending != Ending::compiled)) return;
  const std::string digest = digest_of(read_file(record_.source).value_or("")) + extras_digest();
  if (retried || late_message) {
    services_.log.remember(record_.source, record_.output, digest);
  } else if (remembered_ != digest) {
    services_.log.forget(record_.source, record_.output);
  }
}

}  // namespace mlwrap
