// What a team shares through its remote besides the cache: a model, a profile and training rows.
#include <print>

#include "base/compression.h"
#include "base/digest.h"
#include "base/text.h"
#include "daemon/retraining.h"
#include "predictor/profile.h"
#include "remote/courier.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

using remote::Task;

// A remote cannot list its values, so each machine adds its rows to one of so many.
constexpr size_t kLogSlots = 64;
constexpr size_t kMostBans = 1000;
constexpr size_t kMostRowsInASlot = 20'000;
constexpr size_t kMostSharedBytes = size_t{64} << 20;
constexpr uint32_t kLeastCommandWaitMs = 5000;

struct SharedModel {
  std::string json;
  Arguments rolled_back;

  static auto fields(auto& self) { return std::tie(self.json, self.rolled_back); }
};

class Team {
 public:
  Team(const Context& context, std::string name)
      : context_(context), name_(std::move(name)), courier_(patient(context.settings)) {}

  Result<> publish_model(const std::string& which) {
    const auto store = ModelStore::read(context_.folder.path());
    const auto model = store ? context_.model(which) : failure(store.error());
    if (!model) return failure(model.error());
    const auto old = get("model");
    if (!old) return failure(old.error());
    SharedModel shared = wire::decode<SharedModel>(*old).value_or(SharedModel{});
    shared.json = model->to_json();
    for (const ModelStore::Entry& entry : store->entries()) {
      if (entry.rolled_back && !is_among(shared.rolled_back, entry.id))
        shared.rolled_back.push_back(entry.id);
    }
    return put("model", wire::encode(shared)).transform([&] {
      std::println("Published model {}.", model->id);
    });
  }

  Result<> fetch_model() {
    const auto bytes = require("model");
    if (!bytes) return failure(bytes.error());
    const SharedModel shared = wire::decode<SharedModel>(*bytes).value_or(SharedModel{});
    const auto model = Model::parse("the team's model", shared.json).and_then(&Model::as_stored);
    const auto programs = model ? all_logs() : failure(model.error());
    if (!programs) return failure(programs.error());
    std::optional<Candidate> candidate;
    auto done = ModelStore::update(context_.folder.path(), [&](ModelStore& store) -> Result<> {
      for (const std::string& id :
           shared.rolled_back | std::views::reverse | std::views::take(kMostBans)) {
        if (is_hex(id, kShortIdDigits)) store.ban(id);
      }
      if (store.current().id != model->id) candidate = Candidate::judged(*model, *programs, store);
      return {};
    });
    if (done && candidate) done = candidate->offer(context_.folder);
    if (!done) return done;
    if (candidate && !candidate->verdict.objection.empty())
      return failure("model " + model->id + " is refused, as " + candidate->verdict.objection);
    std::println("Model {} is the current model.", model->id);
    return {};
  }

  Result<> publish_profile(const std::string& path) {
    return read_file(path).and_then([&](const std::string& text) {
      return Profile::parse(path, text).and_then([&](const Profile& profile) {
        return put("profile", text).transform([&] {
          std::println("Published profile {}.", profile.id());
        });
      });
    });
  }

  Result<> fetch_profile(const std::string& path) {
    return require("profile").and_then([&](const std::string& text) {
      return Profile::parse("the team's profile", text).and_then([&](const Profile&) {
        return replace_file(path, text);
      });
    });
  }

  Result<> publish_log() {
    auto own = own_log();
    if (!own) return failure(own.error());
    const auto count = std::ranges::distance(all_rows(*own));
    if (count == 0) return failure("the log has nothing to learn from: build first");
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const std::string slot =
        slot_named(static_cast<uint8_t>(digest_of(host.data() + context_.folder.path())[0]));
    const auto old = get(slot);
    if (!old) return failure(old.error());
    own->append_range(parse_rows(slot, *old).value_or(std::vector<Program>()));
    return put(slot, format_rows(merged(std::move(*own), kMostRowsInASlot))).transform([&] {
      std::println("Published {} functions.", count);
    });
  }

  Result<> fetch_log(const std::string& path) {
    return all_logs().and_then([&](const std::vector<Program>& programs) -> Result<> {
      if (programs.empty()) return failure("no log has been published");
      std::println("{} functions.", std::ranges::distance(all_rows(programs)));
      return replace_file(path, format_rows(programs));
    });
  }

 private:
  static remote::Address patient(const Settings& settings) {
    remote::Address address = remote::Address::of(settings);
    address.wait_ms = std::max(address.wait_ms, kLeastCommandWaitMs);
    return address;
  }

  static std::string slot_named(size_t number) {
    return "log-" + std::to_string(number % kLogSlots);
  }
  [[nodiscard]] std::string label(const std::string& what) const { return what + "/" + name_; }

  Result<std::vector<remote::Receipt>> run(std::vector<remote::Errand> errands) {
    return courier_.run(std::move(errands)).transform_error([&](const std::string& error) {
      return context_.settings.shown(Setting::remote) + ": " + error;
    });
  }

  // Empty if it is absent or damaged.
  static std::string unpacked(const remote::Receipt& receipt) {
    return decompress(receipt.value, kMostSharedBytes).value_or("");
  }

  Result<std::string> get(const std::string& what) {
    return run({{Task::get, label(what)}}).transform([](const auto& all) {
      return unpacked(all[0]);
    });
  }

  Result<std::string> require(const std::string& what) {
    const auto bytes = get(what);
    if (!bytes || !bytes->empty()) return bytes;
    return failure("the remote has no intact " + what + " named " + mlwrap::quoted(name_));
  }

  Result<> put(const std::string& what, const std::string& bytes) {
    if (bytes.size() > kMostSharedBytes) return failure("it is larger than 64 MiB");
    return run({{Task::put, label(what), compress(bytes, kTightCompression)}})
        .transform([](auto&&) {});
  }

  Result<std::vector<Program>> own_log() {
    DaemonClient daemon = context_.connect();
    return read_logged_rows(daemon);
  }

  // This machine's and all that were published.
  Result<std::vector<Program>> all_logs() {
    std::vector<remote::Errand> errands;
    errands.reserve(kLogSlots);
    for (size_t i = 0; i < kLogSlots; ++i) errands.push_back({Task::get, label(slot_named(i))});
    const auto receipts = run(std::move(errands));
    auto programs = receipts ? own_log() : failure(receipts.error());
    if (!programs) return programs;
    for (const remote::Receipt& receipt : *receipts) {
      programs->append_range(parse_rows("", unpacked(receipt)).value_or(std::vector<Program>()));
      programs = merged(std::move(*programs), SIZE_MAX);
    }
    return programs;
  }

  const Context& context_;
  std::string name_;
  remote::Courier courier_;
};

}  // namespace

Result<> share(const ShareOptions& options) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  if (context->settings.text(Setting::remote).empty())
    return failure("no remote is set: see MLWRAP_REMOTE");
  const bool needs_file = options.what == "profile" || (options.what == "log" && !options.publish);
  const bool takes_file = needs_file || (options.what == "model" && options.publish);
  if (options.file.empty() ? needs_file : !takes_file)
    return failure(needs_file ? "name a file for the " + options.what : "this takes no file");
  Team team(*context, options.name);
  if (options.what == "model")
    return options.publish ? team.publish_model(options.file) : team.fetch_model();
  if (options.what == "log")
    return options.publish ? team.publish_log() : team.fetch_log(options.file);
  return options.publish ? team.publish_profile(options.file) : team.fetch_profile(options.file);
}

}  // namespace mlwrap::commands
