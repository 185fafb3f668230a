#include "slicer/preprocessor/macros.h"

#include "slicer/preprocessor/characters.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

constexpr size_t kUsualMacros = size_t{1} << 15;

[[noreturn]] void malformed() { throw Unsupported{"a malformed macro"}; }

// After the opening parenthesis.
std::vector<Name> read_parameters(Lexer& lexer, MacroBody& body) {
  std::vector<Name> names;
  Token token = lexer.next();
  while (token.name != ')' || !names.empty()) {
    const bool named = token.kind == Kind::identifier;
    names.push_back(named ? token.name : word("__VA_ARGS__"));
    if (named) token = lexer.next();
    body.variadic = token.name == word("...");
    if (body.variadic) token = lexer.next();
    if ((!named && !body.variadic) || names.size() > UINT16_MAX) malformed();
    if (token.name == ')') break;
    if (token.name != ',' || body.variadic) malformed();
    token = lexer.next();
  }
  return names;
}

MacroBody parse(Names& names, std::string_view definition) {
  MacroBody body;
  Lexer lexer(names, definition, 0);
  std::vector<Name> parameters;
  body.function_like = *after_splices(definition.begin()) == '(';
  if (body.function_like) {
    lexer.next();
    parameters = read_parameters(lexer, body);
  }
  body.parameters = parameters.size();
  body.hash = mix(body.parameters, body.function_like, body.variadic);
  for (Token token; (token = lexer.next()).kind != Kind::end_of_line;) {
    if (token.name == word("##")) {
      if (body.tokens.empty()) malformed();
      body.tokens.back().flags |= Token::kPasteNext;
      body.hash = mix(body.hash, token.name);
      body.fixed = false;
      continue;
    }
    if (token.name == '#' && body.function_like) {
      const uint8_t space = token.flags;
      token = lexer.next();
      token.flags = space | Token::kStringify;
    }
    if (const auto found = std::ranges::find(parameters, token.name); found != parameters.end()) {
      token.kind = Kind::parameter;
      token.parameter = found - parameters.begin();
    } else if (token.has(Token::kStringify)) {
      malformed();
    }
    body.fixed &= token.kind != Kind::parameter && token.name != word("__VA_OPT__");
    body.hash =
        mix(body.hash, token.kind == Kind::parameter ? token.parameter : names[token.name].hash,
            token.flags);
    body.tokens.push_back(token);
  }
  if (!body.tokens.empty() && body.tokens.back().has(Token::kPasteNext)) malformed();
  return body;
}

}  // namespace

Macros::Macros(Names& names) : names_(names) {
  macros_.reserve(kUsualMacros);
  macros_.emplace_back();
}

void Macros::define(Name name, Hash state, Macro macro) {
  undefine(name);
  names_[name].macro = macros_.size();
  names_[name].macro_state = mix(state, macro.system);
  macros_.push_back(std::move(macro));
}

void Macros::undefine(Name name) {
  Symbol& symbol = names_[name];
  if (macros_[symbol.macro].builtin != Builtin::none || name == word("defined")) {
    throw Unsupported{"a change to " + std::string(symbol.text())};
  }
  symbol.macro = 0;
  symbol.macro_state = 0;
}

void Macros::set_text(Name name, std::string_view text) {
  Symbol& symbol = names_[name];
  if (macros_[symbol.macro].builtin != Builtin::file) return;
  macros_[symbol.macro].definition = text;
  symbol.macro_state = hash_of(text);
}

const MacroBody& Macros::body_of(const Symbol& symbol) {
  Macro& macro = macros_[symbol.macro];
  if (!macro.body) macro.body = std::make_unique<MacroBody>(parse(names_, macro.definition));
  return *macro.body;
}

}  // namespace mlwrap::slicer
