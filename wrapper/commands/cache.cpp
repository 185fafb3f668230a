#include <print>

#include <thread>

#include "base/json_file.h"
#include "base/text.h"
#include "cache/layout.h"
#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

using protocol::CacheState;
using protocol::TendCache;

// The daemon works in short slices, so that builds are served in between.
Result<CacheState> tend(DaemonClient& daemon, const TendCache& request) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    const auto state = daemon.ask<CacheState>(request);
    if (!state) return daemon.as_failure();
    if (state->done) return *state;
  }
}

bool is_whole(const std::string& path) {
  return std::ranges::all_of(
      std::array{cache::Part::conditions, cache::Part::outputs, cache::Part::record},
      [&](cache::Part part) { return cache::read_part(path, part).has_value(); });
}

// Gives the number of damaged entries, which are removed.
Result<size_t> verify(const StateFolder& folder, DaemonClient& daemon) {
  const std::string entries = folder.short_path(StateFolder::kEntries);
  size_t damaged = 0;
  for (size_t shard = 0; shard < cache::kShards; ++shard) {
    for (const std::string& name : cache::list_shard(entries, shard, false)) {
      const std::string path = cache::entry_path(entries, name);
      if (!name.starts_with(cache::kPrecompiledMark) && !is_whole(path) &&
          unlink(path.c_str()) == 0)
        ++damaged;
    }
    if (!daemon.ask<CacheState>(TendCache{.survey = shard})) return daemon.as_failure();
  }
  return damaged;
}

Result<uint64_t> size_to_keep(const CacheOptions& options, const Settings& settings) {
  if (options.action == CacheOptions::Action::clear) return 0;
  if (options.action != CacheOptions::Action::trim) return protocol::kNoLimit;
  if (options.size.empty()) return cache_limit(settings);
  const auto size = normalise(kSettings[index_of(Setting::max_size)], options.size, "");
  return size.transform(
      [](const std::string& text) { return parse_size(text).value_or(protocol::kNoLimit); });
}

}  // namespace

Result<> cache(const CacheOptions& options) {
  const auto context = Context::open();
  if (!context) return failure(context.error());
  const auto keep = size_to_keep(options, context->settings);
  if (!keep) return failure(keep.error());
  DaemonClient daemon = context->connect();
  Json report{{"dir", context->folder.path()}};
  auto state = tend(daemon, {.trim_to = *keep});
  if (state && options.action == CacheOptions::Action::verify) {
    const auto damaged = verify(context->folder, daemon);
    if (!damaged) return failure(damaged.error());
    report["damaged"] = *damaged;
    if (!options.json) std::print("Removed {} damaged entries.\n", *damaged);
    state = tend(daemon, {});
  }
  if (!state) return failure(state.error());
  const Settings& settings = context->settings;
  report.update({{"entries", state->entries},
                 {"bytes", state->bytes},
                 {"max_size", settings.bytes(Setting::max_size)}});
  std::print("{}", options.json ? to_text(report)
                                : std::format("{}: {} entries, {:.1f} MB; max_size is {}\n",
                                              context->folder.path(), state->entries,
                                              static_cast<double>(state->bytes) / 1e6,
                                              settings.text(Setting::max_size)));
  return {};
}

}  // namespace mlwrap::commands
