// A weighted grammar whose sentences are features (docs/features.md).
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "predictor/dice.h"

namespace mlwrap {

struct Sentence {
  // What one use of a rule became.
  struct Phrase {
    uint32_t rule;
    uint32_t depth;
    size_t begin;
    size_t end;
  };

  std::string text;
  // Each before those inside it.
  std::vector<Phrase> phrases;
};

class Grammar {
 public:
  // `path` only names the file in errors.
  static Result<Grammar> parse(const std::string& path, std::string_view text);

  static Result<Grammar> read(const std::string& path);

  // Where it came from, for messages.
  [[nodiscard]] const std::string& path() const { return path_; }

  // These fail if the sentence grows beyond all use.
  Result<Sentence> generate(Dice& dice) const;
  // Draws one phrase anew.
  Result<Sentence> mutate(const Sentence& sentence, Dice& dice) const;

 private:
  struct Production {
    double weight = 0;
    // A rule stands between each two.
    std::vector<std::string> texts{};
    std::vector<uint32_t> rules{};
    // The fewest levels of rules in which it can end, its own included.
    uint32_t height = UINT32_MAX;
  };

  struct Rule {
    std::vector<Production> productions;
    uint32_t height = UINT32_MAX;
  };

  class Reader;

  void measure_heights();
  Result<> expand(uint32_t rule, uint32_t depth, Dice& dice, Sentence& sentence) const;

  std::string path_;
  // The first is where a sentence starts.
  std::vector<Rule> rules_;
  uint32_t depth_limit_ = 0;
};

}  // namespace mlwrap
