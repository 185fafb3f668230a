#include <chrono>
#include <print>
#include <set>

#include "base/text.h"
#include "predictor/hmod.h"
#include "predictor/names.h"
#include "wrapper/commands/tuning.h"

namespace mlwrap::commands {
namespace {

// The number is the format's.
constexpr const char* kExtrasFile = "/extras-1";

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
      Checkpoint<ExtrasSearch>::resume(workshop, kExtrasFile, ExtrasSearch::start(hot));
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

Costs code_sizes(const Trial& trial, const SearchState& hot) {
  Members members = members_by_name(trial);
  std::set<std::string> objects;
  for (const Subject& subject : hot.subjects) {
    for (const Member& member : members[subject.name]) objects.insert(member.unit->output);
  }
  Arguments words{"nm", "--portability", "--radix=d"};
  words.append_range(objects);
  const std::string listing = run(Command::of(words)).value_or(Finished{}).out;
  Costs sizes;
  for (const std::string_view line : split(listing, '\n')) {
    // The name, the kind, the address and the size.
    if (const auto parts = words_of(line); parts.size() == 4 && measured_name(parts[0]) == parts[0])
      sizes[std::string(parts[0])] += parse_number<double>(parts[3]).value_or(0);
  }
  return sizes;
}

void print_extras(const Workshop& workshop, const FoundExtras& found, Costs plain_sizes,
                  Costs sizes) {
  const TuneOptions& options = workshop.options;
  const auto& [search, winners] = found;
  size_t shown = 0;
  for (const auto& [quest, winner] : std::views::zip(search.quests, winners)) {
    if (winner.extras == Extras{}) continue;
    if (shown++ == 0)
      std::print("\n{:<40} {:>7} {:>7} {:>7}  {}\n", "function", "speed", "bytes", "before",
                 "extras");
    std::print("{:<40.40} {:>6.2f}x {:>7} {:>7}  {}\n", readable_name(quest.symbol), winner.speedup,
               sizes[quest.name], plain_sizes[quest.name], summary_of(winner.extras));
  }
  if (shown == 0) std::println("\nNo extras were shown to make a function faster.");
  if (const auto lost = std::ranges::count_if(search.quests, &Quest::given_up); lost > 0)
    std::println("{} hot functions were not tried, as their units take no modes.", lost);
  if (const size_t left = search.unfinished(options.most_orders); left > 0) {
    std::println(
        "The budget ran out with extras left to try on {} functions; the same command goes on.",
        left);
  }
}

}  // namespace mlwrap::commands
