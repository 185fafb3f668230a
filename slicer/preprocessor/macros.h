// The macros of a unit. Most are never used, so a definition is parsed when it is first expanded.
#pragma once

#include <memory>

#include "slicer/preprocessor/lexer.h"

namespace mlwrap::slicer {

struct MacroBody {
  std::vector<Token> tokens;
  // Of its tokens, and so the same after an edit to a comment.
  Hash hash = 0;
  size_t parameters = 0;
  bool function_like = false;
  bool variadic = false;
  // It has no parameter and no `##`, and can be read as it is.
  bool fixed = true;
};

struct Macro {
  // What follows the name, up to and with the line break.
  std::string_view definition;
  std::unique_ptr<MacroBody> body{};
  Builtin builtin = Builtin::none;
  bool system = false;
  // From the command line or the main file, and so unlikely to be the same in the next unit.
  bool units_own = false;
};

class Macros {
 public:
  explicit Macros(Names& names);

  // `state` is equal only for definitions that are spelled alike.
  void define(Name name, Hash state, Macro macro);
  void undefine(Name name);
  // For the builtins that stand for a file's name.
  void set_text(Name name, std::string_view text);
  // Takes so many values of __COUNTER__, and gives the first.
  uint32_t count(uint32_t turns = 1) { return std::exchange(counter_, counter_ + turns); }
  [[nodiscard]] uint32_t counted() const { return counter_; }

  const Macro& operator[](const Symbol& symbol) const { return macros_[symbol.macro]; }
  const MacroBody& body_of(const Symbol& symbol);

 private:
  Names& names_;
  std::vector<Macro> macros_;
  uint32_t counter_ = 0;
};

}  // namespace mlwrap::slicer
