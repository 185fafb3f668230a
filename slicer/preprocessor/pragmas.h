// What pragmas do to the declarations after them.
#pragma once

#include <span>

#include "slicer/preprocessor/lexer.h"

namespace mlwrap::slicer {

enum class PragmaEffect : uint8_t {
  // On the next statement, or none.
  local,
  // On the names that it holds.
  naming,
  // Each of these three is a state, with a stack of its own.
  diagnostics,
  packing,
  visibility,
  // Any other: it may be in force for the rest of the unit.
  lasting,
  once,
  system_header,
  unsupported,
};

class Pragmas {
 public:
  // Takes the tokens after `pragma`. Throws Unsupported.
  PragmaEffect apply(std::span<const Token> tokens, const Names& names);

  // After any #line, GCC no longer looks for misleading indentation.
  void note_line_directive() { after_line_directive_ = true; }

  // Equal only if the pragmas in force are alike.
  [[nodiscard]] Hash state() const { return state_ + static_cast<Hash>(after_line_directive_); }
  // GCC then hides the builtins that are declared, too.
  [[nodiscard]] bool hides_symbols() const { return hiding_.back(); }

  [[nodiscard]] bool packs() const { return stacks_[1].back() != 0; }
  // Whether any so far has switched a warning on.
  [[nodiscard]] bool may_add_warnings() const { return may_add_warnings_; }

 private:
  std::array<std::vector<Hash>, 4> stacks_{{{0}, {0}, {0}, {0}}};
  std::vector<bool> hiding_{false};
  Hash state_ = 0;
  bool may_add_warnings_ = false;
  bool after_line_directive_ = false;
};

}  // namespace mlwrap::slicer
