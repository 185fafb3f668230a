// Parses a passage just far enough to say what it declares, what it names, and whether it has any
// effect if nothing uses it. It knows no other passage, so its findings can be recorded.
#pragma once

#include <span>

#include "slicer/preprocessor/lexer.h"
#include "slicer/unit.h"

namespace mlwrap::slicer {

class Summariser {
 public:
  Summariser(Names& names, Unit& unit) : names_(names), unit_(unit) {}

  // Fills in the mentions, the members, the head's hash and the traits. A passage that it does not
  // understand is essential, and may declare each name in it.
  void summarise(std::vector<Token>& tokens, Passage& passage);

 private:
  enum class Scope : uint8_t { file, member, parameter, block };

  struct Specifiers {
    // A tag or a typedef, if the type has a name.
    Name type = 0;
    bool has_type = false;
    bool is_typedef = false;
    bool is_extern = false;
    bool is_static = false;
    bool is_inline = false;
  };

  struct Declarator {
    Name name = 0;
    // What stands next to the specifiers.
    bool points_to_type = false;
    // What stands next to the name.
    enum class Form : uint8_t { plain, function, other } form = Form::plain;
  };

  void declaration(Scope scope);
  Specifiers specifiers(Scope scope);
  Name tagged_type(Scope scope);
  void enumerators();
  Declarator declarator(Scope scope);
  void parameters();
  void note_type(const Specifiers& specifiers, const Declarator& declarator, Scope scope);
  void note_name(const Specifiers& specifiers, const Declarator& declarator, Scope scope);
  void definition(const Token* start, const Specifiers& specifiers, Name name);
  [[nodiscard]] bool at_attributes() const;
  void attributes();
  void attribute();
  // Up to the bracket that closes the present one, or to a comma or semicolon if `single`.
  void expression(bool single);
  void word_in_expression();

  void parenthesised();
  void mention_everything(const Token* start);

  void mention(Name name, uint32_t roles);
  void note_if_it_tells_place(Name name);
  void hash_head(const Token* end);
  bool skip(Name name);
  void expect(Name name);
  void fail();
  [[nodiscard]] Keyword keyword() const { return names_[at_->name].keyword; }
  [[nodiscard]] bool at_name() const {
    return at_->kind == Kind::identifier && keyword() == Keyword::none;
  }

  Names& names_;
  Unit& unit_;
  // Where each name stands among the mentions, if it is among this passage's.
  std::vector<uint32_t> places_;
  Passage* passage_ = nullptr;
  const Token* at_ = nullptr;
  const Token* end_ = nullptr;
  const Token* hashed_to_ = nullptr;
  int depth_ = 0;
  int depth_of_parameters_ = 0;
  bool in_body_ = false;
  bool gnu_inline_ = false;
  bool failed_ = false;
};

}  // namespace mlwrap::slicer
