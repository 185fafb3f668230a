// Tells where a declaration at file scope ends, from its tokens alone.
#pragma once

#include "slicer/preprocessor/lexer.h"
#include "slicer/request.h"

namespace mlwrap::slicer {

class Boundary {
 public:
  // Whether the tokens so far are whole declarations.
  [[nodiscard]] bool reached() const { return last_ == 0; }

  void take(const Token& token, const Names& names) {
    const Name name = token.name;
    if (depth_ == 0) take_outermost(token, names);
    last_ = name;
    if (name == '(' || name == '[' || name == '{') ++depth_;
    if (name == ')' || name == ']' || name == '}') --depth_;
    if (depth_ < 0) throw Unsupported{"an unbalanced bracket"};
    if (depth_ == 0 && (in_body_ || (name == ';' && !old_style_))) *this = {};
  }

 private:
  void take_outermost(const Token& token, const Names& names) {
    const bool after_declarator = last_ == ')' && !keywords_operand_ && !initialised_;
    if (token.name == '=') initialised_ = true;
    if (token.name == '{') in_body_ = after_declarator || (old_style_ && last_ == ';');
    if (token.name == '(') {
      const Keyword before = names[last_].keyword;
      keywords_operand_ = before > Keyword::type;
    }
    const Keyword keyword = names[token.name].keyword;
    // As in `int f(a) int a; {`.
    old_style_ |= after_declarator && token.kind == Kind::identifier &&
                  keyword != Keyword::attribute && keyword != Keyword::asm_;
  }

  Name last_ = 0;
  int depth_ = 0;
  bool initialised_ = false;
  // The last parentheses belong to a word such as `__attribute__`.
  bool keywords_operand_ = false;
  bool old_style_ = false;
  bool in_body_ = false;
};

}  // namespace mlwrap::slicer
