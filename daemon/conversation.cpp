#include "daemon/conversation.h"

#include <sys/resource.h>

#include "base/cpu_time.h"
#include "daemon/probes.h"

namespace mlwrap {
namespace {

// A daemon that has been idle for so long makes way for a client that sees other files.
constexpr auto kRightOfWay = std::chrono::seconds(2);

// A daemon cannot shed the hard limits of the build that started it.
bool has_more_room(pid_t client) {
  static const auto limited = [] {
    std::vector<std::pair<decltype(RLIMIT_AS), rlim_t>> found;
    for (const auto resource : {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE}) {
      rlimit own{};
      if (getrlimit(resource, &own) == 0 && own.rlim_max != RLIM_INFINITY)
        found.emplace_back(resource, own.rlim_max);
    }
    return found;
  }();
  return std::ranges::any_of(limited, [&](const auto& own) {
    rlimit theirs{};
    return prlimit(client, own.first, nullptr, &theirs) == 0 && theirs.rlim_max > own.second;
  });
}

template <class Message>
Conversation::Response reply(const Message& message) {
  return {.reply = Frame::of(message)};
}

Conversation::Response when_ready(const auto& try_to_answer) {
  return {.later = [=] {
    return try_to_answer().transform([](const auto& message) { return Frame::of(message); });
  }};
}

Conversation::Response refuse(std::string cause) {
  return {.reply = Frame::of(protocol::Refusal{std::move(cause)}), .hang_up = true};
}

}  // namespace

Conversation::~Conversation() {
  if (greeted_) services_.last_served = std::chrono::steady_clock::now();
}

Conversation::Response Conversation::respond(const Frame& request) {
  using namespace protocol;
  if (!greeted_) return greet(request.as<Hello>().value_or(Hello{}));
  if (auto message = request.as<Begin>()) return begin(std::move(*message));
  if (request.as<FinishUploads>()) {
    return when_ready([this, settled = services_.finish_uploads()] -> std::optional<Done> {
      if (!settled()) return std::nullopt;
      Done done;
      for (const auto& [address, shared] : services_.remotes) {
        if (const std::string trouble = shared->uploads().take_trouble(); !trouble.empty())
          done.unstored = {Counter::remote_errors, without_secrets(address.url) + ": " + trouble};
      }
      return done;
    });
  }
  if (const auto message = request.as<Explain>()) return reply(explain(*message));
  if (const auto message = request.as<ReadLog>()) {
    return reply(services_.log.read_from(message->position));
  }
  if (request.as<AskStatus>()) return reply(status());
  if (const auto message = request.as<TendCache>()) return reply(tend_cache(*message));
  if (const auto message = request.as<Recall>()) return reply(recall(services_, message->call));
  if (const auto message = request.as<Memorise>()) return reply(memorise(services_, *message));
  if (const auto message = request.as<Shelve>()) {
    slicer::add_records(services_.folder.descriptor(), message->records);
    slicer::add_vetted(services_.folder.descriptor(), message->vetted);
    return reply(Done{});
  }
  if (auto message = request.as<AwaitLull>()) {
    lull_.emplace(services_, std::move(*message));
    return when_ready([this] { return lull_->turn(); });
  }
  if (auto message = request.as<AskAboutPrefix>(); message && lull_)
    return reply(lull_->advise(std::move(*message)));
  if (auto message = request.as<KeepPrefix>(); message && lull_)
    return reply(lull_->keep(std::move(*message)));
  if (!compile_) return refuse("unexpected message");
  if (const auto message = request.as<AskAboutSlice>())
    return reply(compile_->advise(message->family));
  if (const auto message = request.as<FindSlice>())
    return when_ready([this, key = message->key] { return compile_->find_slice(key); });
  if (auto message = request.as<AskAboutPrefix>())
    return reply(compile_->advise(std::move(*message)));
  if (auto message = request.as<KeepPrefix>()) return reply(compile_->keep(std::move(*message)));
  if (auto message = request.as<Vouch>()) return reply(compile_->vouch(std::move(message->inputs)));
  if (auto message = request.as<Reuse>())
    return reply(compile_->reuse(std::move(message->harvest)));
  if (request.as<LookAgain>()) return when_ready([this] { return compile_->open(); });
  if (auto message = request.as<UnitFacts>()) return reply(compile_->plan(std::move(*message)));
  if (const auto message = request.as<Question>()) return reply(compile_->answer(*message));
  if (auto message = request.as<Finish>()) return reply(compile_->finish(std::move(*message)));
  if (const auto message = request.as<CompilerSupport>()) {
    compile_->learn(*message);
    return {};
  }
  return refuse("unexpected message");
}

Conversation::Response Conversation::greet(const protocol::Hello& hello) {
  if (hello.version != services_.identity.version) {
    services_.outdated |= !hello.version.empty();
    return refuse("the daemon is version " + services_.identity.version);
  }
  if (hello.view != services_.identity.view) {
    services_.outdated |= std::chrono::steady_clock::now() - services_.last_served > kRightOfWay;
    return refuse("the daemon sees other files");
  }
  services_.outdated |= has_more_room(client_);
  greeted_ = true;
  return {};
}

Conversation::Response Conversation::begin(protocol::Begin request) {
  auto advice = services_.advice.load(request);
  if (advice) {
    compile_.emplace(services_, std::move(request), std::move(*advice), client_);
    return when_ready([this] { return compile_->open(); });
  }
  protocol::Opening opening;
  opening.error = advice.error();
  return reply(opening);
}

void Conversation::catch_up() {
  if (compile_) compile_->catch_up();
}

protocol::Records Conversation::explain(const protocol::Explain& request) {
  auto record = services_.latest_in_full(request.path);
  if (!record) return {};
  std::string note = record->restored ? "" : services_.log.prefix_note(record->output).text;
  return {.records = {std::move(*record)}, .prefix_note = std::move(note)};
}

protocol::CacheState Conversation::tend_cache(const protocol::TendCache& request) {
  CacheStore& store = services_.store;
  if (request.trim_to == 0) slicer::clear_shelf(services_.folder.descriptor());
  if (request.survey < cache::kShards) store.survey(request.survey);
  const bool done = store.trim(request.trim_to) && services_.results_being_packed == 0;
  return {store.usage().entries, store.usage().bytes, done};
}

protocol::Status Conversation::status() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {.cpu_us = cpu_us(RUSAGE_SELF) + cpu_us(RUSAGE_CHILDREN),
          .peak_rss_kb = static_cast<uint64_t>(usage.ru_maxrss),
          .logged_compiles = services_.log.size(),
          .pending_precompiles = services_.lull.queued()};
}

}  // namespace mlwrap
