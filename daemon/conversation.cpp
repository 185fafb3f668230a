#include "daemon/conversation.h"

#include <sys/resource.h>

#include <ctime>

#include "base/digest.h"
#include "daemon/memory_budget.h"
#include "predictor/model.h"
#include "predictor/profile.h"

namespace mlwrap {
namespace {

constexpr size_t kMostCompilers = 256;

template <class Message>
Conversation::Response reply(const Message& message) {
  return {.reply = Frame::of(message)};
}

Conversation::Response refuse(std::string cause) {
  return {.reply = Frame::of(protocol::Refusal{std::move(cause)}), .hang_up = true};
}

}  // namespace

Conversation::Response Conversation::respond(const Frame& request) {
  using namespace protocol;
  if (!greeted_) return greet(request.as<Hello>().value_or(Hello{}));
  if (const auto message = request.as<Begin>()) return reply(begin(*message));
  if (const auto message = request.as<Explain>()) return reply(explain(*message));
  if (const auto message = request.as<ReadLog>()) {
    return reply(services_.log.read_from(message->position));
  }
  if (request.as<AskStatus>()) return reply(status());
  if (!advice_) return refuse("unexpected message");
  if (auto message = request.as<UnitFacts>()) return reply(plan(std::move(*message)));
  if (auto message = request.as<Finish>()) return reply(finish(std::move(*message)));
  if (const auto message = request.as<CompilerSupport>()) {
    if (services_.compilers.size() >= kMostCompilers) services_.compilers.clear();
    services_.compilers[compiler_] = *message;
    return {};
  }
  return refuse("unexpected message");
}

Conversation::Response Conversation::greet(const protocol::Hello& hello) {
  if (hello.version != services_.identity.version) {
    services_.outdated |= !hello.version.empty();
    return refuse("the daemon is version " + services_.identity.version);
  }
  if (hello.view != services_.identity.view) return refuse("the daemon sees other files");
  greeted_ = true;
  return {};
}

protocol::Opening Conversation::begin(const protocol::Begin& request) {
  protocol::Opening opening;
  auto advice = services_.advice.load(request);
  if (!advice) {
    opening.error = advice.error();
    return opening;
  }
  advice_ = std::move(*advice);
  compiler_ = request.compiler;
  record_ = {};
  record_.source = request.source;
  record_.output = request.output;
  record_.policy = request.policy;
  if (advice_->profile) record_.profile_id = advice_->profile->id();
  remembered_ = services_.log.remembered(request.source, request.output);

  const auto known = services_.compilers.find(compiler_);
  if (known != services_.compilers.end()) opening.support = known->second;
  opening.remembered = remembered_ && may_skip_passes(request.policy);
  opening.heap_percent = spare_heap_percent(services_.clients);
  return opening;
}

UnitPlan Conversation::plan(UnitFacts facts) {
  const Advice& advice = advice_.value();
  record_.facts = std::move(facts);
  record_.decisions = decide(record_.source, record_.facts, advice);
  record_.origin = origin_of(record_.decisions, advice);
  UnitPlan plan{.modes = {}, .origin = record_.origin};
  for (Decision& decision : record_.decisions) {
    if (remembered_ && may_skip_passes(advice.policy)) {
      decision = {.reason = Reason::remembered, .share = decision.share};
    }
    plan.modes.push_back(decision.mode);
  }
  return plan;
}

protocol::Done Conversation::finish(protocol::Finish report) {
  record_.unix_time = std::time(nullptr);
  record_.ending = report.ending;
  record_.discarded_messages = std::move(report.discarded_messages);
  record_.wall_us = report.wall_us;
  record_.outcome = std::move(report.outcome);
  record_.outcome.functions.resize(record_.decisions.size());  // The compiler may have crashed.
  late_message_ = report.late_message;
  finished_ = true;
  double saved = 0;
  for (size_t i = 0; i < record_.decisions.size(); ++i) {
    saved += advice_.value().model->microseconds_saved(record_.applied_mode(i),
                                                       record_.outcome.functions[i]);
  }
  return {.saved_us = static_cast<uint64_t>(saved)};
}

void Conversation::catch_up() {
  if (!std::exchange(finished_, false)) return;
  services_.log.append(record_);
  update_memory();
}

// A unit stays remembered until an edit has silenced it: an unchanged one would only be retried
// again.
void Conversation::update_memory() {
  const bool retried = record_.ending == Ending::retried;
  if (!retried && (!remembered_ || record_.ending != Ending::compiled)) return;
  const std::string digest = digest_of(read_file(record_.source).value_or(""));
  if (retried || late_message_) {
    services_.log.remember(record_.source, record_.output, digest);
  } else if (remembered_ != digest) {
    services_.log.forget(record_.source, record_.output);
  }
}

protocol::Records Conversation::explain(const protocol::Explain& request) {
  protocol::Records found;
  if (auto record = services_.log.latest(request.path)) found.records.push_back(std::move(*record));
  return found;
}

protocol::Status Conversation::status() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto microseconds = [](timeval time) { return (time.tv_sec * 1'000'000) + time.tv_usec; };
  return {
      .cpu_us = static_cast<uint64_t>(microseconds(usage.ru_utime) + microseconds(usage.ru_stime)),
      .peak_rss_kb = static_cast<uint64_t>(usage.ru_maxrss),
      .logged_compiles = services_.log.size()};
}

}  // namespace mlwrap
