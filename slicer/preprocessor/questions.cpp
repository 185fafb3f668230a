#include "slicer/preprocessor/questions.h"

#include "slicer/preprocessor/characters.h"

namespace mlwrap::slicer {
namespace {

// Also finds those behind a macro, as in `__glibc_has_attribute (cold)`.
void add_likely_questions(std::string_view text, std::vector<std::string>& questions) {
  for (const std::string_view kind : {"has_attribute", "has_builtin"}) {
    for (size_t at = 0; (at = text.find(kind, at)) != std::string_view::npos;) {
      at = text.find_first_not_of(' ', at + kind.size());
      if (text[at] != '(' || !in_word(text[at + 1]) || is_digit(text[at + 1])) continue;
      const std::string_view name(&text[at + 1], word_end(&text[at + 1]));
      if (*name.end() == ')')
        questions.push_back("__" + std::string(kind) + "(" + std::string(name) + ")");
    }
  }
}

}  // namespace

Hash Questions::key_of(const std::string& question) const {
  return mix(request_.setup, hash_of(question));
}

std::string Questions::answer(const std::string& question, std::string_view text) {
  if (const auto shelved = shelf_.record(key_of(question)); !shelved.empty())
    return std::string(shelved);
  if (const auto known = new_answers_.find(question); known != new_answers_.end())
    return known->second;
  std::vector<std::string> questions{question};
  add_likely_questions(text, questions);
  std::vector<std::string> answers = request_.ask(questions);
  if (answers.size() != questions.size()) {
    questions.resize(1);
    answers = request_.ask(questions);
  }
  if (answers.size() != questions.size()) throw Unsupported{question};
  for (size_t i = 0; i < questions.size(); ++i) new_answers_[questions[i]] = answers[i];
  return answers[0];
}

std::vector<Record> Questions::new_records() const {
  std::vector<Record> records;
  records.reserve(new_answers_.size());
  for (const auto& [question, answer] : new_answers_) records.push_back({key_of(question), answer});
  return records;
}

}  // namespace mlwrap::slicer
