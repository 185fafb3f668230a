#include "predictor/generated/grammar.h"

#include <cmath>
#include <format>
#include <map>

#include "base/files.h"
#include "base/text.h"

namespace mlwrap {
namespace {

constexpr uint32_t kDeepestLimit = 100;
constexpr size_t kMostPhrases = 10'000;
constexpr size_t kLongestSentence = 10'000;
constexpr std::string_view kDefines = "::=";

}  // namespace

class Grammar::Reader {
 public:
  explicit Reader(const std::string& path) {
    grammar_.path_ = path;
    rule_named("feature", 1);
  }

  Result<Grammar> read(std::string_view text) {
    for (const auto& [number, line] : content_lines(text)) {
      if (const auto done = read_line(line, number); !done)
        return failure_at(grammar_.path_, number, done.error());
    }
    if (grammar_.depth_limit_ == 0)
      return failure_at(grammar_.path_, 1, "expected a line such as: depth 12");
    grammar_.measure_heights();
    for (const auto& [name, use] : uses_) {
      const Rule& rule = grammar_.rules_[use.rule];
      if (rule.productions.empty())
        return failure_at(grammar_.path_, use.line,
                          std::format("{{{}}} has no production with a weight", name));
    }
    if (grammar_.rules_[0].height > grammar_.depth_limit_)
      return failure_at(grammar_.path_, depth_line_, "no sentence ends within this depth");
    return std::move(grammar_);
  }

 private:
  struct Use {
    uint32_t rule;
    size_t line;
  };

  uint32_t rule_named(std::string_view name, size_t line) {
    const auto [use, is_new] = uses_.try_emplace(lower_case(trimmed(name)), uses_.size(), line);
    if (is_new) grammar_.rules_.emplace_back();
    return use->second.rule;
  }

  Result<> read_line(std::string_view line, size_t number) {
    if (const auto words = words_of(line); words.size() == 2 && lower_case(words[0]) == "depth") {
      grammar_.depth_limit_ = parse_number<uint32_t>(words[1]).value_or(0);
      depth_line_ = number;
      if (grammar_.depth_limit_ >= 1 && grammar_.depth_limit_ <= kDeepestLimit) return {};
      return failure(std::format("the depth must be from 1 to {}", kDeepestLimit));
    }
    const size_t sign = line.find(kDefines);
    const std::string_view head = trimmed(line.substr(0, sign));
    if (sign == std::string_view::npos || !head.starts_with('{') || !head.ends_with('}'))
      return failure("expected {RULE} ::= WEIGHT TEXT, found " + mlwrap::quoted(line));
    const std::string_view body = trimmed(line.substr(sign + kDefines.size()));
    const std::string_view weight = body.substr(0, body.find_first_of(" \t"));
    Production production{parse_number<double>(weight).value_or(-1)};
    if (!(production.weight >= 0 && production.weight < 1e30))
      return failure(mlwrap::quoted(weight) + " is no weight");
    const uint32_t rule = rule_named(head.substr(1, head.size() - 2), number);
    if (production.weight == 0) return {};
    return read_text(trimmed(body.substr(weight.size())), number, production).transform([&] {
      grammar_.rules_[rule].productions.push_back(std::move(production));
    });
  }

  Result<> read_text(std::string_view rest, size_t number, Production& production) {
    for (size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
      const size_t close = rest.find('}', open);
      if (close == std::string_view::npos) return failure("a { is never closed");
      production.texts.emplace_back(rest.substr(0, open));
      production.rules.push_back(rule_named(rest.substr(open + 1, close - open - 1), number));
      rest.remove_prefix(close + 1);
    }
    production.texts.emplace_back(rest);
    return {};
  }

  Grammar grammar_;
  std::map<std::string, Use> uses_;
  size_t depth_line_ = 1;
};

Result<Grammar> Grammar::parse(const std::string& path, std::string_view text) {
  return Reader(path).read(text);
}

Result<Grammar> Grammar::read(const std::string& path) {
  return read_file(path).and_then([&](const std::string& text) { return parse(path, text); });
}

void Grammar::measure_heights() {
  for (uint32_t height = 1; height <= depth_limit_; ++height) {
    const auto is_lower = [&](uint32_t rule) { return rules_[rule].height < height; };
    for (Rule& rule : rules_) {
      for (Production& production : rule.productions) {
        if (production.height <= height || !std::ranges::all_of(production.rules, is_lower))
          continue;
        production.height = height;
        rule.height = std::min(rule.height, height);
      }
    }
  }
}

// Only productions that can end within the limit are drawn from, so there is always one.
Result<> Grammar::expand(uint32_t rule, uint32_t depth, Dice& dice, Sentence& sentence) const {
  if (sentence.phrases.size() >= kMostPhrases || sentence.text.size() >= kLongestSentence)
    return failure(path_ +
                   ": its sentences explode; lower the depth, or the weights of rules that branch");
  const auto fits = [&](const Production& one) { return one.height <= depth_limit_ - depth; };
  double total = 0;
  for (const Production& one : rules_[rule].productions) total += fits(one) ? one.weight : 0;
  double lot = dice.share() * total;
  const Production* drawn = nullptr;
  for (const Production& one : rules_[rule].productions) {
    if (!fits(one)) continue;
    drawn = &one;
    lot -= one.weight;
    if (lot < 0) break;
  }
  const size_t own = sentence.phrases.size();
  sentence.phrases.push_back({rule, depth, sentence.text.size(), 0});
  for (size_t i = 0; i < drawn->rules.size(); ++i) {
    sentence.text += drawn->texts[i];
    if (auto done = expand(drawn->rules[i], depth + 1, dice, sentence); !done) return done;
  }
  sentence.phrases[own].end = (sentence.text += drawn->texts.back()).size();
  return {};
}

Result<Sentence> Grammar::generate(Dice& dice) const {
  Sentence sentence;
  return expand(0, 0, dice, sentence).transform([&] { return std::move(sentence); });
}

Result<Sentence> Grammar::mutate(const Sentence& sentence, Dice& dice) const {
  const auto& phrases = sentence.phrases;
  const auto old = phrases.begin() + static_cast<ptrdiff_t>(dice.below(phrases.size()));
  Sentence mutant{sentence.text.substr(0, old->begin), {phrases.begin(), old}};
  if (auto done = expand(old->rule, old->depth, dice, mutant); !done) return failure(done.error());
  const size_t growth = mutant.text.size() - old->end;  // It wraps round if the phrase shrank.
  mutant.text += sentence.text.substr(old->end);
  uint32_t inside = old->depth;
  for (auto around = old - phrases.begin(); around-- > 0;) {
    if (mutant.phrases[around].depth >= inside) continue;
    inside = mutant.phrases[around].depth;
    mutant.phrases[around].end += growth;
  }
  const auto after = std::find_if(old + 1, phrases.end(),
                                  [&](const auto& one) { return one.depth <= old->depth; });
  for (const auto& [rule, depth, begin, end] : std::ranges::subrange(after, phrases.end()))
    mutant.phrases.push_back({rule, depth, begin + growth, end + growth});
  return mutant;
}

}  // namespace mlwrap
