// The daemon's part in one compile, from Begin to Done.
#pragma once

#include "daemon/cache_visit.h"
#include "daemon/prefix_visit.h"

namespace mlwrap {

class CompileTalk {
 public:
  CompileTalk(Services& services, protocol::Begin request, Advice advice, pid_t wrapper);
  CompileTalk(const CompileTalk&) = delete;
  CompileTalk& operator=(const CompileTalk&) = delete;

  ~CompileTalk();

  // Asked again for as long as the answer is `busy`. Neither this nor `find_slice` has an answer
  // while the remote is being searched.
  std::optional<protocol::Opening> open();
  void learn(const protocol::CompilerSupport& support);
  protocol::SliceAdvice advise(const std::string& family);
  std::optional<protocol::SliceFound> find_slice(const std::string& key);
  protocol::PrefixAdvice advise(protocol::AskAboutPrefix question);
  protocol::PrefixAdvice keep(protocol::KeepPrefix made);
  protocol::Done vouch(std::vector<cache::Input> inputs);
  protocol::Done reuse(cache::Harvest harvest);
  UnitPlan plan(UnitFacts facts);
  [[nodiscard]] Answer answer(const Question& question) const;
  protocol::Done finish(protocol::Finish report);

  // Work that the client need not wait for. Call it after sending each reply.
  void catch_up();

 private:
  enum class Chore : uint8_t { none, note_hit, explain_miss, store, store_again };

  // Whether the remote has given something new. Nothing while that is not known.
  std::optional<bool> search_remote(const std::string& label);
  protocol::Opening open_for_compile();
  void start_flight();
  bool must_wait();
  void claim_output();
  void store(const CompileRecord& record);

  void note_hit();
  void note_times();
  [[nodiscard]] std::string extras_digest() const;
  void update_memory(bool late_message);

  Services& services_;
  const protocol::Begin request_;
  const Advice advice_;
  pid_t wrapper_;
  CacheVisit visit_{services_, request_, advice_};
  std::optional<PrefixVisit> prefix_;
  std::shared_ptr<SharedCache> remote_;
  std::optional<SharedCache::Search> search_;
  std::optional<decltype(Services::writers)::iterator> claim_;
  std::shared_ptr<Flight> own_flight_;
  // Only one other compile is waited for: if that is not stored, the next would not be either.
  std::optional<std::weak_ptr<Flight>> awaited_;
  // The digests of the source and of its extras, if the unit is remembered.
  std::optional<std::string> remembered_;
  CompileRecord record_;
  cache::Conditions conditions_;
  std::string outputs_;
  std::vector<cache::Observation> inputs_;
  uint64_t saved_us_ = 0;
  // These are set only for a unit that could be sliced.
  std::string family_;
  bool was_spoiled_ = false;
  std::optional<Admitted> slice_entry_;
  cache::SliceLink link_;
  std::string slice_label_;
  std::optional<CompileRecord> reused_;
  Chore chore_ = Chore::none;
};

}  // namespace mlwrap
