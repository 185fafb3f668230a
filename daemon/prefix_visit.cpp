#include "daemon/prefix_visit.h"

#include "base/digest.h"
#include "base/installation.h"
#include "cache/confirm.h"
#include "daemon/probes.h"

namespace mlwrap {
namespace {

// Below this, an edit's compile is quick enough.
constexpr uint64_t kLeastFrontEndUs = 100'000;
constexpr uint32_t kLeastEdits = 2;

}  // namespace

PrefixVisit::PrefixVisit(Services& services, const protocol::Begin& request,
                         protocol::AskAboutPrefix question)
    : services_(services),
      request_(request),
      question_(std::move(question)),
      inspector_(request.call, services.hashes, services.absences) {}

std::string PrefixVisit::key_of(size_t length) const {
  return to_hex(
      digest_of(wire::encode(std::string("prefix ") + kVersion, question_.keys[length - 1])));
}

// A new one takes the place of one that has gone stale.
std::string PrefixVisit::file_of(size_t length) const {
  return std::string(cache::kPrecompiledMark) + key_of(length);
}

// Hashing it would hold up other clients. Its stamp shows all damage but that of a crash.
std::string PrefixVisit::seal_of(const std::string& file) const {
  static const std::string boot = read_file("/proc/sys/kernel/random/boot_id").value_or("");
  const auto stamp = stamp_of(services_.store.path_of(file));
  return stamp ? wire::encode(*stamp, boot) : "gone";
}

void PrefixVisit::find() {
  CacheStore& store = services_.store;
  advice_ = {};
  for (size_t length = question_.keys.size(); length > 0; --length) {
    for (const std::string& name : store.entries_for(key_of(length))) {
      auto conditions =
          cache::read_as<cache::Conditions>(store.path_of(name), cache::Part::conditions);
      auto prefix = cache::read_as<protocol::Prefix>(store.path_of(name), cache::Part::outputs);
      if (!conditions || !prefix ||
          (prefix->refusal.empty() && prefix->seal != seal_of(file_of(length)))) {
        store.remove(name);
      } else if (inspector_.first_change(conditions->inputs) == nullptr) {
        store.touch(name);
        if (!prefix->refusal.empty()) {
          refused_ = length;
          advice_.note = prefix->refusal;
          break;
        }
        advice_.ready = length;
        advice_.file = file_of(length);
        advice_.prefix = std::move(*prefix);
        inputs_ = std::move(conditions->inputs);
        return store.touch(advice_.file);
      }
    }
  }
}

bool PrefixVisit::has_same_headers(const CompileRecord& earlier) {
  auto conditions = cache::read_as<cache::Conditions>(services_.store.path_of(earlier.entry),
                                                      cache::Part::conditions);
  if (!conditions) return false;
  const std::string source = request_.call.roots.abstract(request_.call.source);
  std::erase_if(conditions->inputs,
                [&](const cache::Input& input) { return input.name == source; });
  return inspector_.first_change(conditions->inputs) == nullptr;
}

// One edit may be all, as when a branch is merged.
bool PrefixVisit::is_being_edited(const Cause& miss) {
  const auto earlier = services_.latest_in_full(request_.output);
  const bool edited =
      earlier && miss.reason == Counter::source_changed && has_same_headers(*earlier);
  note_.edits = edited ? note_.edits + 1 : 0;
  return note_.edits >= kLeastEdits && earlier->outcome.front_end_us >= kLeastFrontEndUs;
}

protocol::PrefixAdvice PrefixVisit::advise(const Cause& miss) {
  if (note_.spoiled)
    return {.note = "its last compile failed, or had messages that tell of its includes"};
  find();
  const size_t longest = std::min(question_.keys.size(), refused_ - 1);
  if (longest <= advice_.ready || !request_.stores) return advice_;
  size_t wanted = longest;
  // Each shorter one might be refused in its turn.
  const bool all_may_be = longest == question_.keys.size();
  const bool whole = all_may_be && question_.always;
  if (all_may_be && !whole && is_being_edited(miss)) {
    advice_.make_later = true;
    advice_.note = "that is left until the build has ended";
    return advice_;
  }
  while (!whole && wanted > advice_.ready && !services_.prefixes.pays(question_.keys[wanted - 1]))
    --wanted;
  if (wanted == advice_.ready) {
    if (advice_.note.empty()) advice_.note = "it is not known to pay";
  } else if (!services_.store.confine(std::string(cache::kPrecompiledMark),
                                      request_.max_bytes / 2)) {
    advice_.note = "precompiled includes fill half of the cache";
  } else {
    claim_ = services_.prefixes.claim(question_.keys[wanted - 1]);
    advice_.to_make = claim_ ? wanted : 0;
    if (!claim_) advice_.note = "another compile is precompiling them";
  }
  return advice_;
}

protocol::PrefixAdvice PrefixVisit::keep(protocol::KeepPrefix made) {
  claim_.reset();
  if (made.length == 0 || made.length > question_.keys.size() || !request_.stores) return {};
  auto inputs = cache::confirm(made.observations, request_.call, inspector_);
  const std::string file = file_of(made.length);
  std::string& refusal = made.prefix.refusal;
  if (refusal.empty() && stamp_of(made.path).value_or(Stamp{}).size > request_.max_bytes / 2)
    refusal = "precompiled, they would fill half of the cache";
  if (inputs && (!refusal.empty() || services_.store.adopt(file, made.path))) {
    made.prefix.seal = seal_of(file);
    add_finding(services_, key_of(made.length), std::move(*inputs), wire::encode(made.prefix),
                request_.max_bytes);
  }
  find();
  return advice_;
}

std::vector<cache::Input> PrefixVisit::finish(const protocol::PrefixReport& report, bool quiet,
                                              uint64_t front_end_us) {
  note_.text = report.note;
  note_.spoiled = report.spoiled || (note_.spoiled && !quiet);
  services_.log.set_prefix_note(request_.output, note_);
  const size_t loaded = report.used ? advice_.ready : 0;
  for (size_t i = loaded; i < std::min(report.shares.size(), question_.keys.size()); ++i) {
    services_.prefixes.learn(question_.keys[i], request_.source,
                             report.shares[i] * static_cast<double>(front_end_us),
                             report.used ? static_cast<double>(advice_.prefix.making_us) : 0);
  }
  return report.used ? std::move(inputs_) : std::vector<cache::Input>();
}

}  // namespace mlwrap
