#include <chrono>
#include <print>

#include "predictor/hmod.h"
#include "predictor/names.h"
#include "wrapper/commands/tuning.h"

namespace mlwrap::commands {
namespace {

// The number is the format's.
constexpr const char* kStateFile = "/extras-1";

Result<> try_within_budget(const Workshop& workshop, Checkpoint<ExtrasSearch>& checkpoint) {
  const TuneOptions& options = workshop.options;
  ExtrasSearch& search = checkpoint.state;
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(options.budget_seconds);
  Result<> going;
  while (going && search.unfinished(options.most_orders) > 0 &&
         (options.budget_seconds == 0 || std::chrono::steady_clock::now() < end)) {
    workshop.progress.show(std::format("extras for {} hot functions, trial {}",
                                       search.unfinished(options.most_orders), search.trials + 1));
    going =
        search.advance(options.most_orders, std::bind_front(&tuning::Lab::try_modes, &workshop.lab))
            .and_then([&] { return checkpoint.save(); });
  }
  return going;
}

}  // namespace

Result<FoundExtras> search_extras(const Workshop& workshop, const SearchState& hot) {
  auto checkpoint =
      Checkpoint<ExtrasSearch>::resume(workshop, kStateFile, ExtrasSearch::start(hot));
  if (!checkpoint) return failure(checkpoint.error());
  size_t timings = 0;
  const auto timed = [&](const Assignment& assignment) {
    workshop.progress.show(std::format("timing the best extras, run {}", ++timings));
    return workshop.lab.time_modes(assignment);
  };
  return try_within_budget(workshop, *checkpoint)
      .and_then([&] { return time_finalists(checkpoint->state, workshop.options.pairs, timed); })
      .transform([&](std::vector<Winner> winners) {
        return FoundExtras{std::move(checkpoint->state), std::move(winners)};
      });
}

void print_extras(const Workshop& workshop, const FoundExtras& found) {
  const TuneOptions& options = workshop.options;
  const auto& [search, winners] = found;
  std::print("\n{:<40} {:>9}  {}\n", "function", "timed", "extras");
  size_t shown = 0;
  for (const auto& [quest, winner] : std::views::zip(search.quests, winners)) {
    if (winner.extras == Extras{}) continue;
    ++shown;
    std::print("{:<40.40} {:>8.2f}x  {}\n", readable_name(quest.symbol), winner.speedup,
               summary_of(winner.extras));
  }
  if (shown == 0) std::println("No extras made a function faster beyond doubt.");
  if (const size_t left = search.unfinished(options.most_orders); left > 0) {
    std::println(
        "The budget ran out with extras left to try on {} functions; the same command goes on.",
        left);
  }
}

}  // namespace mlwrap::commands
