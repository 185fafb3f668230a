#include "slicer/summary.h"

#include "slicer/knowledge.h"

namespace mlwrap::slicer {
namespace {

constexpr int kDeepest = 200;

uint32_t role_of(Keyword keyword) {
  if (keyword == Keyword::struct_) return Mention::kStruct;
  if (keyword == Keyword::union_) return Mention::kUnion;
  return keyword == Keyword::enum_ ? Mention::kEnum : 0;
}

const AttributeRow* attribute_named(std::string_view name) {
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__"))
    name = name.substr(2, name.size() - 4);
  const auto* row = std::ranges::lower_bound(kAttributes, name, {}, &AttributeRow::name);
  return row != kAttributes.end() && row->name == name ? row : nullptr;
}

}  // namespace

void Summariser::summarise(std::vector<Token>& tokens, Passage& passage) {
  // One before the first and one after the last can always be looked at.
  tokens.insert(tokens.begin(), Token{});
  tokens.emplace_back();
  passage_ = &passage;
  passage.mentions.begin = unit_.mentions.size();
  passage.members.begin = unit_.members.size();
  hashed_to_ = at_ = &tokens[1];
  end_ = &tokens.back();
  in_body_ = failed_ = false;
  depth_ = 0;
  while (at_ != end_) declaration(Scope::file);
  if (failed_) mention_everything(&tokens[1]);
  hash_head(end_);
  passage.mentions = Range::since(passage.mentions.begin, unit_.mentions);
  passage.members = Range::since(passage.members.begin, unit_.members);
}

void Summariser::mention_everything(const Token* start) {
  constexpr uint32_t kUse =
      Mention::kHead | Mention::kOperand | Mention::kYielded | Mention::kYieldedWhole;
  constexpr uint32_t kDefinition = Mention::kDeclared | Mention::kDefined;
  in_body_ = false;
  passage_->gist.traits |= Gist::kEssential | Gist::kMarksTypes | Gist::kNotUnderstood |
                           Gist::kPacks | Gist::kCastsToVoid;
  // From the keyword until its tag, which attributes may precede.
  uint32_t tag_role = 0;
  for (at_ = start; at_ != end_; ++at_) {
    if (role_of(keyword()) != 0) tag_role = role_of(keyword());
    if (at_->name == '{' || at_->name == ';') tag_role = 0;
    if (!at_name()) continue;
    mention(at_->name, kUse | Mention::kDeclared);
    note_if_it_tells_place(at_->name);
    const bool defined = at_[1].name == '{' || at_[1].name == ':';
    if (tag_role != 0)
      mention(names_.tag_of(at_->name), kUse | tag_role | (defined ? kDefinition : 0));
    if (role_of(names_[at_[-1].name].keyword) != 0) tag_role = 0;
  }
}

void Summariser::note_if_it_tells_place(Name name) {
  if (name == word("__builtin_LINE") || name == word("__builtin_FILE"))
    passage_->gist.traits |= Gist::kTellsPlace;
}

void Summariser::mention(Name name, uint32_t roles) {
  if (in_body_) {
    constexpr uint32_t kInBody = Mention::kMember | Mention::kOuter | Mention::kCalled |
                                 Mention::kNotCalled | Mention::kStruct | Mention::kUnion |
                                 Mention::kEnum;
    roles = (roles & kInBody) | (roles == Mention::kMember ? 0 : Mention::kBody);
  }
  if (name >= places_.size()) places_.resize(names_.size() * 2);
  uint32_t& place = places_[name];
  if (place < passage_->mentions.begin || place >= unit_.mentions.size() ||
      unit_.mentions[place].name != name) {
    place = unit_.mentions.size();
    unit_.mentions.push_back({name, 0});
  }
  unit_.mentions[place].roles |= roles;
}

void Summariser::hash_head(const Token* end) {
  Hash& head = passage_->gist.head;
  for (; hashed_to_ < end; ++hashed_to_) head = mix(head, names_[hashed_to_->name].hash);
}

bool Summariser::skip(Name name) {
  if (at_->name != name) return false;
  ++at_;
  return true;
}

void Summariser::expect(Name name) {
  if (!skip(name)) fail();
}

// Every loop stops at the end.
void Summariser::fail() {
  failed_ = true;
  at_ = end_;
}

void Summariser::declaration(Scope scope) {
  const Token* start = at_;
  if (skip(';')) return;
  while (keyword() == Keyword::qualifier) ++at_;
  if (keyword() == Keyword::assertion || keyword() == Keyword::asm_) {
    if (keyword() == Keyword::asm_) passage_->gist.traits |= Gist::kEssential;
    ++at_;
    expression(true);
    return expect(';');
  }
  if (scope == Scope::file) gnu_inline_ = false;
  const Specifiers type = specifiers(scope);
  if (at_->name == ';' && scope != Scope::member) return expect(';');
  do {
    const Declarator declared = declarator(scope);
    if (keyword() == Keyword::asm_) {
      passage_->gist.traits |= Gist::kEssential;
      ++at_;
      parenthesised();
    }
    attributes();
    note_type(type, declared, scope);
    note_name(type, declared, scope);
    if (at_->name == '{' && scope == Scope::file) return definition(start, type, declared.name);
    if (skip('=')) passage_->gist.traits |= Gist::kEssential;
    if (at_[-1].name == '=' || (scope == Scope::member && skip(':'))) expression(true);
  } while (skip(','));
  expect(';');
}

Summariser::Specifiers Summariser::specifiers(Scope scope) {
  Specifiers found;
  while (at_->kind == Kind::identifier || at_attributes()) {
    const Keyword kind = keyword();
    if (at_attributes()) {
      attributes();
      continue;
    }
    if (role_of(kind) != 0) {
      found.type = tagged_type(scope);
      found.has_type = true;
      continue;
    }
    if (kind == Keyword::none ? found.has_type : kind > Keyword::align_as) break;
    if (kind == Keyword::none) {
      found.type = at_->name;
      mention(at_->name, Mention::kHead | Mention::kTakenForType);
    }
    ++at_;
    const bool has_operand = kind >= Keyword::type_of && at_->name == '(';
    if (has_operand) parenthesised();
    found.has_type |= kind == Keyword::none || kind == Keyword::type ||
                      (has_operand && kind != Keyword::align_as);
    found.is_typedef |= kind == Keyword::typedef_;
    found.is_extern |= kind == Keyword::extern_;
    found.is_static |= kind == Keyword::static_;
    found.is_inline |= kind == Keyword::inline_;
  }
  if (!found.has_type) fail();
  return found;
}

// A structure with no tag gets one that is made from its tokens.
Name Summariser::tagged_type(Scope scope) {
  const uint32_t kind = role_of(keyword());
  ++at_;
  attributes();
  Name tag = at_name() ? names_.tag_of((at_++)->name) : 0;
  const bool at_file_scope = scope != Scope::parameter && depth_of_parameters_ == 0;
  uint32_t roles = Mention::kHead | kind | (at_file_scope ? Mention::kDeclared : 0);
  if (skip('{')) {
    if (!at_file_scope || ++depth_ > kDeepest) fail();
    if (kind == Mention::kEnum) enumerators();
    while (at_->name != '}' && at_ != end_) declaration(Scope::member);
    expect('}');
    --depth_;
    roles |= Mention::kDefined;
    if (tag == 0 && kind != Mention::kEnum && scope == Scope::file) {
      tag = names_.intern("", mix(passage_->gist.tokens, end_ - at_), true);
    }
  } else if (tag == 0 || at_->name == ':') {
    fail();
  }
  if (tag != 0) mention(tag, roles);
  return tag;
}

void Summariser::enumerators() {
  while (at_name()) {
    mention((at_++)->name, Mention::kHead | Mention::kDeclared);
    attributes();
    if (skip('=')) expression(true);
    if (!skip(',')) break;
  }
  if (at_->name != '}') fail();
}

Summariser::Declarator Summariser::declarator(Scope scope) {
  using enum Declarator::Form;
  Declarator found;
  if (++depth_ > kDeepest) fail();
  bool pointer = false;
  for (attributes();
       at_->name == '*' || keyword() == Keyword::qualifier || keyword() == Keyword::atomic;
       attributes()) {
    pointer |= (at_++)->name == '*';
  }
  if (at_name()) {
    found.name = (at_++)->name;
    // In `int f(int (x))`, it is a parameter's name unless it is a type's.
    if (scope == Scope::parameter && at_[-2].name == '(') mention(found.name, Mention::kHead);
  } else if (at_->name == '(' &&
             (scope != Scope::parameter || at_[1].name == '*' || at_[1].name == '(' ||
              (at_[1].kind == Kind::identifier && names_[at_[1].name].keyword == Keyword::none))) {
    ++at_;
    found = declarator(scope);
    expect(')');
  }
  while (at_->name == '(' || at_->name == '[') {
    if (at_attributes()) {
      attributes();
      continue;
    }
    if (found.form == plain) found.form = at_->name == '(' ? function : other;
    if (skip('[')) {
      expression(false);
      expect(']');
    } else {
      parameters();
    }
  }
  if (found.form == plain && pointer) found.form = other;
  found.points_to_type = pointer;
  --depth_;
  return found;
}

void Summariser::parameters() {
  ++depth_of_parameters_;
  expect('(');
  while (at_->name != ')' && !skip(word("...")) && at_ != end_) {
    const Specifiers type = specifiers(Scope::parameter);
    note_type(type, declarator(Scope::parameter), Scope::parameter);
    attributes();
    if (!skip(',')) break;
  }
  expect(')');
  --depth_of_parameters_;
}

void Summariser::note_type(const Specifiers& specifiers, const Declarator& declarator,
                           Scope scope) {
  if (specifiers.type == 0) return;
  const bool whole = !declarator.points_to_type;
  const bool only_renamed = specifiers.is_typedef && declarator.form == Declarator::Form::plain;
  uint32_t roles = whole && !only_renamed ? Mention::kComplete : 0;
  if (scope == Scope::file) roles |= Mention::kYielded | (whole ? Mention::kYieldedWhole : 0);
  mention(specifiers.type, roles);
  if (scope == Scope::member) unit_.members.push_back({declarator.name, specifiers.type});
}

void Summariser::note_name(const Specifiers& specifiers, const Declarator& declarator,
                           Scope scope) {
  if (scope == Scope::member) return;
  if (declarator.name == 0) return fail();
  if (scope == Scope::block) return mention(declarator.name, Mention::kOuter);
  uint32_t roles = Mention::kHead | Mention::kDeclared;
  bool emits = !specifiers.is_extern;
  if (specifiers.is_typedef) {
    roles |= Mention::kTypedef;
    emits = false;
  } else if (declarator.form == Declarator::Form::function) {
    // Whether any other inline function is emitted depends on all of its declarations.
    emits = specifiers.is_inline ? !specifiers.is_static && !(specifiers.is_extern && gnu_inline_)
                                 : specifiers.is_static;
  }
  if (specifiers.is_static) roles |= emits ? Mention::kWatched : Mention::kPromised;
  if (emits || std::ranges::binary_search(kImplicitNames, names_[declarator.name].text())) {
    passage_->gist.traits |= Gist::kEssential;
  }
  mention(declarator.name, roles);
}

// The head is read again, since the body can reach whatever its parameters point to.
void Summariser::definition(const Token* start, const Specifiers& specifiers, Name name) {
  if (!specifiers.is_inline) passage_->gist.traits |= Gist::kEssential;
  mention(name, Mention::kDefined);
  hash_head(at_);
  const Token* body = at_;
  in_body_ = true;
  for (at_ = start; at_ < body;) {
    if (at_->kind == Kind::identifier && keyword() != Keyword::extern_) {
      word_in_expression();
    } else {
      ++at_;
    }
  }
  expect('{');
  expression(false);
  expect('}');
  in_body_ = false;
  if (!failed_) hashed_to_ = at_;
}

bool Summariser::at_attributes() const {
  return keyword() == Keyword::attribute || (at_->name == '[' && at_[1].name == '[');
}

// Both `__attribute__((a, b))` and `[[a, gnu::b]]`.
void Summariser::attributes() {
  while (at_attributes()) {
    const bool standard = at_->name == '[';
    if (!standard) ++at_;
    for (int twice = 0; twice < 2; ++twice) expect(standard ? '[' : '(');
    do {
      if (at_->kind == Kind::identifier && at_[1].name == ':' && at_[2].name == ':') at_ += 3;
      if (at_->kind == Kind::identifier) attribute();
    } while (skip(','));
    for (int twice = 0; twice < 2; ++twice) expect(standard ? ']' : ')');
  }
}

void Summariser::attribute() {
  const std::string_view name = names_[(at_++)->name].text();
  const AttributeRow* row = attribute_named(name);
  const bool visible = name.contains("visibility") && at_->name == '(' &&
                       names_[at_[1].name].text() == "\"default\"";
  // A function that GCC leaves out takes its static variables with it.
  const bool local = in_body_ && (name == "used" || name == "__used__");
  if (row == nullptr && !visible && !local)
    passage_->gist.traits |= Gist::kEssential | Gist::kMarksTypes;
  if (row != nullptr) passage_->gist.traits |= row->traits;
  gnu_inline_ |= row != nullptr && row->name == "gnu_inline";
  if (!skip('(')) return;
  if (row != nullptr && row->takes_a_word && at_->kind == Kind::identifier) ++at_;
  // GCC marks the function that frees, and then knows it wherever it is called.
  if (row != nullptr && row->name == "malloc" && at_name()) mention(at_->name, Mention::kOuter);
  // As in `alias("name")`.
  std::string symbol;
  for (; row == nullptr && names_[at_->name].text().starts_with('"'); ++at_) {
    symbol += names_[at_->name].text().substr(1, names_[at_->name].size - 2);
  }
  if (!symbol.empty()) mention(names_.intern_copy(symbol), Mention::kHead);
  expression(false);
  expect(')');
}

void Summariser::parenthesised() {
  expect('(');
  expression(false);
  expect(')');
}

void Summariser::expression(bool single) {
  if (++depth_ > kDeepest) fail();
  for (int depth = 0; at_ != end_;) {
    if (at_->kind == Kind::identifier) {
      word_in_expression();
      continue;
    }
    const Name name = at_->name;
    if (name == '(' || name == '[' || name == '{') ++depth;
    if ((name == ')' || name == ']' || name == '}') && depth-- == 0) break;
    if (single && depth == 0 && (name == ',' || name == ';')) break;
    ++at_;
  }
  --depth_;
}

void Summariser::word_in_expression() {
  constexpr uint32_t kOperand = Mention::kHead | Mention::kOperand;
  const Keyword kind = keyword();
  if (kind == Keyword::attribute) return attributes();
  if (kind == Keyword::extern_ && in_body_) return declaration(Scope::block);
  const Name before = at_[-1].name;
  const Name name = (at_++)->name;

  if (name == word("void") && at_->name != ')')
    passage_->gist.traits |=
        before == '(' || names_[before].keyword == Keyword::qualifier ? Gist::kCastsToVoid : 0;
  if (role_of(kind) != 0) {
    attributes();
    const bool named = at_name();
    if (named) mention(names_.tag_of((at_++)->name), kOperand | role_of(kind));
    if (!in_body_ && at_->name == '{' && (named || kind == Keyword::enum_)) fail();
  }
  if (kind != Keyword::none) return;
  if (before == '.' || before == word("->")) return mention(name, Mention::kMember);
  const std::string_view text = names_[name].text();
  if (!text.starts_with("__") || std::ranges::none_of(kBuiltinPrefixes, [&](auto prefix) {
        return text.starts_with(prefix);
      })) {
    return mention(name, kOperand | (at_->name == '(' ? Mention::kCalled : Mention::kNotCalled));
  }
  note_if_it_tells_place(name);
  mention(name, kOperand);
  // GCC optimises `__builtin_x` further if the program has declared `x`.
  if (text.starts_with(kBuiltinPrefixes[0]) && text.size() > kBuiltinPrefixes[0].size()) {
    mention(names_.intern(text.substr(kBuiltinPrefixes[0].size())), kOperand);
  }
}

}  // namespace mlwrap::slicer
