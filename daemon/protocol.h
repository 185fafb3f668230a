// The messages between a client and the daemon (docs/formats/protocol.md). A compile goes:
//
//   Hello, Begin -> Opening, which ends a hit
//   AskAboutSlice -> SliceAdvice;   FindSlice -> SliceFound, and Reuse -> Done ends a hit
//   AskAboutPrefix -> PrefixAdvice;   KeepPrefix -> PrefixAdvice
//   from the plugin, UnitFacts -> UnitPlan;   Question -> Answer
//   Finish -> Done
//
// Includes that are precompiled after the build: AwaitLull -> Turn, then the two about a prefix.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "cache/harvest.h"
#include "predictor/compile_record.h"
#include "remote/address.h"
#include "slicer/shelf.h"

namespace mlwrap::protocol {

// Raise it with any change to a message.
inline constexpr uint32_t kProtocolVersion = 6;

inline constexpr uint64_t kNoLimit = UINT64_MAX;

// Opens every connection, and is answered only by a Refusal. These two never change.
struct Hello {
  static constexpr uint8_t kKind = 'H';
  std::string version;
  // Equal for processes to which a path means the same file.
  std::string view;

  static Hello own();
  static auto fields(auto& self) { return std::tie(self.version, self.view); }
};

struct Refusal {
  static constexpr uint8_t kKind = 'X';
  std::string cause;

  static auto fields(auto& self) { return std::tie(self.cause); }
};

// Comes now and then in front of an answer that has to wait.
struct StillAtIt {
  static constexpr uint8_t kKind = '.';

  static auto fields(auto& /*self*/) { return std::tie(); }
};

// What a compiler was found to accept.
struct CompilerSupport {
  static constexpr uint8_t kKind = 'C';
  bool probed = false;
  // The path of one that fits; empty if there is none.
  std::string plugin{};
  bool preload = false;
  bool cheap_flags = false;
  bool tracer = false;

  static auto fields(auto& self) {
    return std::tie(self.probed, self.plugin, self.preload, self.cheap_flags, self.tracer);
  }
};

// All paths are absolute; those of unset settings are empty.
struct Begin {
  static constexpr uint8_t kKind = 'B';
  // Differs whenever the compiler's support might.
  std::string compiler;
  std::string source;
  std::string output;
  Policy policy = Policy::full;
  std::string profile;
  std::string modes;
  std::string model;
  uint32_t sample = 0;
  // The setting.
  std::string extras;
  cache::Call call;
  // What the options alone say that the result depends on.
  std::vector<cache::Dependence> depends_on{};
  // If set, the cache is not searched, and this is why.
  Cause no_look_up{};
  bool stores = false;
  uint64_t max_bytes = kNoLimit;
  uint64_t started_us = 0;
  remote::Address remote{};

  static auto fields(auto& self) {
    return std::tie(self.compiler, self.source, self.output, self.policy, self.profile, self.modes,
                    self.model, self.sample, self.extras, self.call, self.depends_on,
                    self.no_look_up, self.stores, self.max_bytes, self.started_us, self.remote);
  }
};

struct Opening {
  static constexpr uint8_t kKind = 'O';
  // A fault in the profile, the modes or the model.
  std::string error;
  // The name of the entry to restore, and the time that it saves.
  std::string hit;
  uint64_t saved_us = 0;
  // Another client is compiling the same. Send LookAgain in a while.
  bool busy = false;
  // If not `probed`, the client probes and sends the result, which has no answer.
  CompilerSupport support;
  // The unit needed a retry before, so it gets every pass now.
  bool remembered = false;
  // A worker's result is unlikely to be of use.
  bool stays_here = false;
  // Empty for the shipped model.
  std::string model_file;

  static auto fields(auto& self) {
    return std::tie(self.error, self.hit, self.saved_us, self.busy, self.support, self.remembered,
                    self.stays_here, self.model_file);
  }
};

struct LookAgain {
  static constexpr uint8_t kKind = 'A';

  static auto fields(auto& /*self*/) { return std::tie(); }
};

struct AskAboutSlice {
  static constexpr uint8_t kKind = 'Q';
  // Equal for units that are compiled alike.
  std::string family;

  static auto fields(auto& self) { return std::tie(self.family); }
};

struct SliceAdvice {
  static constexpr uint8_t kKind = 'V';
  // If not, it is still found after a compile that has read so much, or taken so long.
  bool pays = false;
  uint64_t least_header_bytes = kNoLimit;
  uint64_t least_compile_us = kNoLimit;
  // These three are of the unit's last compile.
  bool failed = false;
  bool spoiled = false;
  std::vector<uint32_t> manifest{};

  static auto fields(auto& self) {
    return std::tie(self.pays, self.least_header_bytes, self.least_compile_us, self.failed,
                    self.spoiled, self.manifest);
  }
};

struct FindSlice {
  static constexpr uint8_t kKind = 'K';
  std::string key;

  static auto fields(auto& self) { return std::tie(self.key); }
};

struct SliceFound {
  static constexpr uint8_t kKind = 'G';
  // With no entry on a miss.
  cache::SliceLink link;
  uint64_t saved_us = 0;

  static auto fields(auto& self) { return std::tie(self.link, self.saved_us); }
};

// The result that was found has been restored. It is stored again with the present headers.
struct Reuse {
  static constexpr uint8_t kKind = 'W';
  cache::Harvest harvest;

  static auto fields(auto& self) { return std::tie(self.harvest); }
};

// Answered by PrefixAdvice.
struct AskAboutPrefix {
  static constexpr uint8_t kKind = 'Y';
  // One for each run of the unit's leading includes, shortest first.
  std::vector<std::string> keys;
  // The longest is to be precompiled whether or not that pays.
  bool always = false;

  static auto fields(auto& self) { return std::tie(self.keys, self.always); }
};

// A run of includes that has been precompiled.
struct Prefix {
  // If set, it was tried and cannot be.
  std::string refusal{};
  // As in a dependency file; empty if the options ask for none.
  Arguments dependencies{};
  std::vector<cache::Dependence> depends_on{};
  uint64_t making_us = 0;
  // The daemon's own proof that the file is as GCC wrote it.
  std::string seal{};

  static auto fields(auto& self) {
    return std::tie(self.refusal, self.dependencies, self.depends_on, self.making_us, self.seal);
  }
};

struct PrefixAdvice {
  static constexpr uint8_t kKind = 'y';
  // How many of the keys the entry with this name covers, and how many a new one should.
  uint32_t ready = 0;
  std::string file{};
  Prefix prefix{};
  uint32_t to_make = 0;
  // All of them are worth making once the build has ended.
  bool make_later = false;
  // Why there is no longer one.
  std::string note{};

  static auto fields(auto& self) {
    return std::tie(self.ready, self.file, self.prefix, self.to_make, self.make_later, self.note);
  }
};

// Answered by a new PrefixAdvice.
struct KeepPrefix {
  static constexpr uint8_t kKind = 'k';
  uint32_t length = 0;
  // The precompiled header, in the state folder. The daemon moves it.
  std::string path{};
  Prefix prefix{};
  std::vector<cache::Observation> observations{};

  static auto fields(auto& self) {
    return std::tie(self.length, self.path, self.prefix, self.observations);
  }
};

struct AwaitLull {
  static constexpr uint8_t kKind = 'w';
  // Of the compile that wants the includes, and the key of all of them.
  Begin begin;
  std::string key;

  static auto fields(auto& self) { return std::tie(self.begin, self.key); }
};

struct Turn {
  static constexpr uint8_t kKind = 't';
  bool granted = false;

  static auto fields(auto& self) { return std::tie(self.granted); }
};

struct PrefixReport {
  // The result was made with the last advice's.
  bool used = false;
  // A compile of it with precompiled includes would have to be repeated.
  bool spoiled = false;
  // For each key: the part of the front end's time that a precompiled header would have saved.
  std::vector<float> shares{};
  // For `explain`.
  std::string note{};

  static auto fields(auto& self) {
    return std::tie(self.used, self.spoiled, self.shares, self.note);
  }
};

// What a worker's compile has read of that machine. The answer is a Done, whose `miss` tells what
// is different here. If nothing is, they count among the result's inputs.
struct Vouch {
  static constexpr uint8_t kKind = 'I';
  std::vector<cache::Input> inputs;

  static auto fields(auto& self) { return std::tie(self.inputs); }
};

struct SliceReport {
  SliceRecord record{};
  // The declarations that differ from the last compile's.
  std::string changes{};
  // Empty if the result is not to be found by its slice.
  std::string key{};
  uint64_t named_files = 0;
  // Those that the key does not cover.
  std::vector<cache::Observation> observations{};

  static auto fields(auto& self) {
    return std::tie(self.record, self.changes, self.key, self.named_files, self.observations);
  }
};

// What became of sending a compile to a worker.
enum class Farming : uint8_t {
  untried,
  done,
  // It is to be sent again, with the model, the profile and the pins.
  lacks_advice,
  // The worker cannot compile it just as the caller would.
  unfit_worker,
  // No worker's result would do: until the unit compiles with no message, or at all.
  noisy_unit,
  unfit_unit,
  count
};

struct Finish {
  static constexpr uint8_t kKind = 'F';
  Ending ending = Ending::compiled;
  // The compiler printed something after it had been given the plan.
  bool late_message = false;
  std::string discarded_messages;
  uint64_t wall_us = 0;
  UnitOutcome outcome;
  // Without outputs if there is nothing to store.
  cache::Harvest harvest{};
  Cause unstored{};
  SliceReport slice{};
  PrefixReport prefix{};
  // Why no worker compiled it, in spite of a prefix command.
  std::string kept_here{};
  Farming farming = Farming::untried;
  // It has succeeded with no message.
  bool quiet = false;

  static auto fields(auto& self) {
    return std::tie(self.ending, self.late_message, self.discarded_messages, self.wall_us,
                    self.outcome, self.harvest, self.unstored, self.slice, self.prefix,
                    self.kept_here, self.farming, self.quiet);
  }
};

struct Done {
  static constexpr uint8_t kKind = 'D';
  uint64_t saved_us = 0;
  Cause miss;
  Cause unstored;

  static auto fields(auto& self) { return std::tie(self.saved_us, self.miss, self.unstored); }
};

// Asks what a probe with these words has found. This and the next are answered by Recalled.
struct Recall {
  static constexpr uint8_t kKind = 'P';
  cache::Call call;

  static auto fields(auto& self) { return std::tie(self.call); }
};

struct Memorise {
  static constexpr uint8_t kKind = 'M';
  cache::Call call;
  std::vector<cache::Observation> observations;
  std::string bytes;
  uint64_t max_bytes = kNoLimit;

  static auto fields(auto& self) {
    return std::tie(self.call, self.observations, self.bytes, self.max_bytes);
  }
};

struct Recalled {
  static constexpr uint8_t kKind = 'N';
  std::string bytes;
  // A digest of the programs that were probed. Empty if nothing is known.
  std::string identity;

  static auto fields(auto& self) { return std::tie(self.bytes, self.identity); }
};

// Answered by Done.
struct Shelve {
  static constexpr uint8_t kKind = 'Z';
  std::vector<slicer::Hash> vetted;
  std::vector<slicer::Record> records;

  static auto fields(auto& self) { return std::tie(self.vetted, self.records); }
};

// Answered by CacheState. Repeat it until that is `done`.
struct TendCache {
  static constexpr uint8_t kKind = 'T';
  uint64_t trim_to = kNoLimit;
  // A shard whose index is to be rebuilt, if there is one of that number.
  uint64_t survey = kNoLimit;

  static auto fields(auto& self) { return std::tie(self.trim_to, self.survey); }
};

struct CacheState {
  static constexpr uint8_t kKind = 'U';
  uint64_t entries = 0;
  uint64_t bytes = 0;
  bool done = false;

  static auto fields(auto& self) { return std::tie(self.entries, self.bytes, self.done); }
};

// Answered by Done, once all is uploaded or a remote has failed. Its `unstored` then tells why.
struct FinishUploads {
  static constexpr uint8_t kKind = 'J';

  static auto fields(auto& /*self*/) { return std::tie(); }
};

// Asks for the last compile that had this source or output. Answered by Records.
struct Explain {
  static constexpr uint8_t kKind = 'E';
  std::string path;

  static auto fields(auto& self) { return std::tie(self.path); }
};

// Answered by Records, which are empty at the end of the log.
struct ReadLog {
  static constexpr uint8_t kKind = 'L';
  uint64_t position = 0;

  static auto fields(auto& self) { return std::tie(self.position); }
};

struct Records {
  static constexpr uint8_t kKind = 'R';
  std::vector<CompileRecord> records;
  uint64_t next_position = 0;
  // For `explain`: what became of the unit's leading includes.
  std::string prefix_note{};

  static auto fields(auto& self) {
    return std::tie(self.records, self.next_position, self.prefix_note);
  }
};

struct AskStatus {
  static constexpr uint8_t kKind = '?';

  static auto fields(auto& /*self*/) { return std::tie(); }
};

struct Status {
  static constexpr uint8_t kKind = 'S';
  uint64_t cpu_us = 0;
  uint64_t peak_rss_kb = 0;
  uint64_t logged_compiles = 0;
  uint64_t pending_precompiles = 0;

  static auto fields(auto& self) {
    return std::tie(self.cpu_us, self.peak_rss_kb, self.logged_compiles, self.pending_precompiles);
  }
};

// The process at the other end of a Unix socket, if it is our own user's.
std::optional<pid_t> own_users_process(int socket);

}  // namespace mlwrap::protocol
