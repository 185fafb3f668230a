// Answers `__has_attribute(x)` and its kin. Only the compiler knows, so answers are shelved.
#pragma once

#include <map>

#include "slicer/request.h"
#include "slicer/shelf.h"

namespace mlwrap::slicer {

class Questions {
 public:
  Questions(const Request& request, const Shelf& shelf) : request_(request), shelf_(shelf) {}

  // If the compiler must be run, it is also asked all that `text` seems about to ask.
  // Throws Unsupported.
  std::string answer(const std::string& question, std::string_view text);

  [[nodiscard]] std::vector<Record> new_records() const;

 private:
  [[nodiscard]] Hash key_of(const std::string& question) const;

  const Request& request_;
  const Shelf& shelf_;
  std::map<std::string, std::string> new_answers_;
};

}  // namespace mlwrap::slicer
