#include "predictor/generated/word.h"

#include <deque>
#include <unordered_map>

#include "base/table.h"

namespace mlwrap {
namespace {

std::deque<std::string>& texts() {
  static std::deque<std::string> all(1);
  return all;
}

}  // namespace

Word word_for(std::string_view text) {
  static std::unordered_map<std::string_view, Word> words{{"", Word::none}};
  if (const auto known = words.find(text); known != words.end()) return known->second;
  const auto word = static_cast<Word>(texts().size());
  return words[texts().emplace_back(text)] = word;
}

const std::string& text_of(Word word) { return texts()[index_of(word)]; }

}  // namespace mlwrap
