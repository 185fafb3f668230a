#include "predictor/profile.h"

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr std::string_view kMagic = "mlwrap-profile";
constexpr std::string_view kFormatVersion = "1";

// Of the run-time budget of 1%, this much goes to sampled functions that lose passes. The rest
// is for those that the samples missed.
constexpr double kSampledBudget = 0.004;

// The busiest functions, which hold this share of the samples, are hot: they keep every pass.
constexpr double kHotShare = 0.9;

std::string header() { return std::string(kMagic) + " " + std::string(kFormatVersion) + "\n"; }

uint64_t samples_in(const SampledBinary& binary) {
  uint64_t total = 0;
  for (const SampledFunction& function : binary.functions) total += function.samples;
  return total;
}

// Takes the first word off the line.
std::string_view next_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trimmed(line.substr(word.size()));
  return word;
}

Result<> check_header(const std::string& path, const std::vector<Line>& lines) {
  const size_t number = lines.empty() ? 1 : lines[0].number;
  std::string_view rest = lines.empty() ? "" : lines[0].text;
  if (lower_case(next_word(rest)) != kMagic) {
    return failure_at(path, number, "not a profile; `mlwrap profile import` makes one from it");
  }
  if (rest != kFormatVersion) {
    return failure_at(path, number,
                      "profile format " + mlwrap::quoted(rest) + " needs a newer mlwrap");
  }
  return {};
}

// The fewest samples that a hot function has.
uint64_t hot_threshold(const SampledBinary& binary) {
  std::vector<uint64_t> counts;
  counts.reserve(binary.functions.size());
  for (const SampledFunction& function : binary.functions) counts.push_back(function.samples);
  std::ranges::sort(counts, std::greater());
  double left = kHotShare * static_cast<double>(samples_in(binary));
  for (const uint64_t count : counts) {
    left -= static_cast<double>(count);
    if (left <= 0) return count;
  }
  return 0;
}

// Starts with every sampled function in `full`. Among those that are not hot, it takes the steps
// down that save the most compile time for the least run time, until the budget is spent.
std::vector<Tier> spend_budget(const SampledBinary& binary) {
  struct Step {
    double price;
    double slowdown;
    size_t function;
    Tier to;
  };
  const auto total = static_cast<double>(samples_in(binary));
  std::vector<Tier> tiers(binary.functions.size(), Tier::bare);
  std::vector<Step> steps;
  const uint64_t hot = hot_threshold(binary);
  for (size_t i = 0; i < tiers.size(); ++i) {
    const SampledFunction& function = binary.functions[i];
    if (function.samples == 0) continue;
    tiers[i] = Tier::full;
    if (function.samples >= hot) continue;
    for (const Tier to : {Tier::rich, Tier::lean}) {
      const TierRow& lower = kTiers[index_of(to)];
      const TierRow& upper = kTiers[index_of(to) + 1];
      const double slowdown =
          (lower.slowdown - upper.slowdown) * static_cast<double>(function.samples) / total;
      const double saving =
          (upper.compile_cost - lower.compile_cost) * static_cast<double>(function.bytes + 1);
      steps.push_back({slowdown / saving, slowdown, i, to});
    }
  }
  std::ranges::stable_sort(steps, {}, &Step::price);
  double left = kSampledBudget;
  for (const Step& step : steps) {
    left -= step.slowdown;
    if (left < 0) break;
    tiers[step.function] = std::min(tiers[step.function], step.to);
  }
  return tiers;
}

}  // namespace

std::string format_profile(const std::vector<SampledBinary>& binaries) {
  std::string text = header() + "# samples, bytes of code, function\n";
  for (const SampledBinary& binary : binaries) {
    text += "binary " + binary.name + "\n";
    for (const auto& [samples, bytes, name] : binary.functions) {
      text += std::to_string(samples) + " " + std::to_string(bytes) + " " + name + "\n";
    }
  }
  return text;
}

std::string format_profile(const std::vector<std::string>& hot_patterns) {
  std::string text = header();
  for (const std::string& pattern : hot_patterns) text += "hot " + pattern + "\n";
  return text;
}

Result<Profile> Profile::parse(const std::string& path, std::string_view text) {
  const std::vector<Line> lines = content_lines(text);
  if (const auto checked = check_header(path, lines); !checked) return failure(checked.error());
  Profile profile;
  std::vector<SampledBinary> binaries(1);
  // The id names what the file says, however it was saved.
  std::string meaning;
  for (size_t i = 1; i < lines.size(); ++i) {
    std::string_view rest = lines[i].text;
    const std::string first = lower_case(next_word(rest));
    if (first == "binary") {
      binaries.emplace_back();
    } else if (first == "hot" && !rest.empty()) {
      profile.hot_.add(rest, 0);
    } else {
      const auto samples = parse_number<uint32_t>(first);
      const auto bytes = parse_number<uint32_t>(next_word(rest));
      if (!samples || !bytes || rest.empty()) {
        return failure_at(path, lines[i].number,
                          "expected 'SAMPLES BYTES NAME', 'hot NAME' or 'binary NAME', found " +
                              mlwrap::quoted(lines[i].text));
      }
      binaries.back().functions.push_back({*samples, *bytes, std::string(rest)});
      meaning += std::to_string(*bytes);
    }
    meaning.append(" ").append(first).append(" ").append(rest).append("\n");
  }
  uint64_t all_samples = 1;
  for (const SampledBinary& binary : binaries) all_samples += samples_in(binary);
  for (const SampledBinary& binary : binaries) profile.rate(binary, all_samples);
  profile.id_ = short_id_of(meaning);
  return profile;
}

// Each binary has the budget to itself, so a busy load generator cannot make a server look cold.
void Profile::rate(const SampledBinary& binary, uint64_t all_samples) {
  const std::vector<Tier> tiers = spend_budget(binary);
  for (size_t i = 0; i < tiers.size(); ++i) {
    Heat& heat = heat_[binary.functions[i].name];
    heat.tier = std::max(heat.tier, tiers[i]);
    heat.share += static_cast<float>(binary.functions[i].samples) / static_cast<float>(all_samples);
    const std::string& name = binary.functions[i].name;
    if (const size_t colon = name.rfind(':'); colon != std::string::npos) {
      Heat& hottest = statics_[name.substr(colon + 1)];
      hottest = {std::max(hottest.tier, heat.tier), std::max(hottest.share, heat.share)};
    }
  }
}

std::optional<Profile::Heat> Profile::find(const std::string& source, const Symbol& symbol) const {
  if (hot_.find(source, symbol.name)) return Heat{.tier = Tier::full};
  if (is_name_list()) return Heat{};
  // Linkers make hidden symbols local, and link-time optimisation forgets the file of a static.
  // A clone is local even if its original is not.
  const std::string global(without_clone_suffix(symbol.name));
  std::array names{global, std::string(name_of(source)) + ":" + global};
  if (symbol.local) std::swap(names[0], names[1]);
  for (const std::string& name : names) {
    if (const auto found = heat_.find(name); found != heat_.end()) return found->second;
  }
  const auto namesake = source.empty() ? statics_.find(global) : statics_.end();
  return namesake != statics_.end() ? std::optional(namesake->second) : std::nullopt;
}

}  // namespace mlwrap
