#include "slicer/preprocessor/expander.h"

#include <utility>

#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

using Reach = TokenSource::Reach;

// Far above real code, and low enough for the stack and for a quick refusal.
constexpr size_t kDeepestCalls = 2000;
constexpr size_t kMostTokensMade = 20'000'000;
constexpr size_t kLongestToken = size_t{16} << 20;

constexpr uint8_t kSpacing = Token::kAfterSpace | Token::kFirmSpace;

// The token takes the spacing of the place where it lands.
void respace(Token& token, bool space) {
  if (token.has(Token::kFirmSpace)) return;
  token.flags = (token.flags & ~Token::kAfterSpace) | (space ? Token::kAfterSpace : 0);
}

void append_escaped(std::string& text, std::string_view raw) {
  for (const char c : raw) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
}

// The length of `__VA_OPT__(...)` at the start.
size_t optional_size(std::span<const Token> tokens) {
  int depth = 0;
  for (size_t i = 1; i < tokens.size() && tokens[1].name == '('; ++i) {
    depth += static_cast<int>(tokens[i].name == '(') - static_cast<int>(tokens[i].name == ')');
    if (depth == 0) return i + 1;
    if (tokens[i].name == word("__VA_OPT__")) break;
  }
  throw Unsupported{"a malformed __VA_OPT__"};
}

}  // namespace

void Expander::start_usage(uint32_t stamp) {
  stamp_ = stamp;
  usage_.consulted.clear();
  usage_ = {.consulted = std::move(usage_.consulted)};
}

const Symbol& Expander::consult(Name name) {
  Symbol& symbol = names_[name];
  if (symbol.consulted_by != stamp_) {
    symbol.consulted_by = stamp_;
    usage_.consulted.push_back(name);
    usage_.consulted_state += symbol.macro_state;
  }
  return symbol;
}

Token Expander::next() {
  for (;;) {
    const Token token = read(Reach::line);
    if (token.kind != Kind::identifier || token.has(Token::kPainted)) return token;
    if (consult(token.name).macro == 0) return token;
    if (macros_[names_[token.name]].builtin != Builtin::none) return value_of(token);
    if (!enter(token)) return token;
  }
}

Token Expander::read(Reach reach) {
  while (!contexts_.empty() && contexts_.back().at == contexts_.back().end) {
    if (contexts_.back().macro == 0) return {};
    pop();
  }
  Token token;
  if (contexts_.empty()) {
    token = held_.kind != Kind::end ? std::exchange(held_, {}) : source_.pull(reach);
  } else {
    Context& context = contexts_.back();
    token = *context.at++;
    if (context.macro != 0) token.line = context.line;
  }
  if (lead_ != Lead::none) {
    if (lead_ == Lead::firm) token.flags |= kSpacing;
    respace(token, std::exchange(lead_, Lead::none) != Lead::tight);
  }
  if (token.kind == Kind::identifier && names_[token.name].expanding)
    token.flags |= Token::kPainted;
  return token;
}

void Expander::pop() {
  const Context& context = contexts_.back();
  names_[context.macro].expanding = false;
  if (context.owns_buffer) --buffers_in_use_;
  // A macro that came to nothing passes on a space, but not the lack of one.
  lead_ = context.space_follows || lead_ >= Lead::spaced ? Lead::firm : Lead::none;
  contexts_.pop_back();
}

bool Expander::take_parenthesis() {
  Token token = read(Reach::run);
  if (token.name == '(') return true;
  if (contexts_.empty()) {
    held_ = token;
  } else if (token.kind != Kind::end) {
    --contexts_.back().at;
    if (token.has(Token::kFirmSpace)) lead_ = Lead::firm;
  }
  return false;
}

bool Expander::enter(const Token& name) {
  Symbol& symbol = names_[name.name];
  const MacroBody& body = macros_.body_of(symbol);
  if (body.function_like && !take_parenthesis()) return false;
  usage_.spelling = mix(usage_.spelling, symbol.macro_state);
  usage_.tokens = mix(usage_.tokens, body.hash + static_cast<Hash>(macros_[symbol].system));
  usage_.units_own |= macros_[symbol].units_own;

  if (calls_in_use_ == calls_.size()) calls_.emplace_back();
  if (calls_in_use_ == kDeepestCalls) throw Unsupported{"macros nested too deeply"};
  Call& call = calls_[calls_in_use_++];
  if (body.function_like) collect(body, call);
  if (body.function_like) count_made(call.raw.size());
  Context context{body.tokens.data(), body.tokens.data() + body.tokens.size(), name.name,
                  name.line};
  if (!body.fixed) {
    if (buffers_in_use_ == buffers_.size()) buffers_.emplace_back();
    Product product{buffers_[buffers_in_use_++]};
    product.tokens.clear();
    substitute(body, body.tokens, call, product);
    context.at = product.tokens.data();
    context.end = context.at + product.tokens.size();
    context.owns_buffer = true;
    context.space_follows = product.space_pending;
  }
  --calls_in_use_;
  count_made(1 + (context.end - context.at));
  contexts_.push_back(context);
  symbol.expanding = true;
  lead_ = name.has(Token::kAfterSpace) ? Lead::spaced : Lead::tight;
  if (name.has(Token::kFirmSpace)) lead_ = Lead::firm;
  return true;
}

void Expander::count_made(size_t tokens) {
  tokens_made_ += tokens;
  if (tokens_made_ > kMostTokensMade) throw Unsupported{"macros that expand too far"};
}

void Expander::collect(const MacroBody& body, Call& call) {
  call.raw.clear();
  call.expanded.clear();
  call.arguments.assign(1, {});
  for (int depth = 0;;) {
    Token token = read(Reach::file);
    if (token.kind <= Kind::end_of_line) throw Unsupported{"an unterminated call of a macro"};
    depth += static_cast<int>(token.name == '(') - static_cast<int>(token.name == ')');
    if (depth < 0) break;
    const uint32_t size = call.raw.size();
    if (token.name == ',' && depth == 0 &&
        !(body.variadic && call.arguments.size() == body.parameters)) {
      call.arguments.push_back({.begin = size, .end = size});
      continue;
    }
    if (call.arguments.back().begin == size) token.flags &= ~Token::kFirmSpace;
    call.raw.push_back(token);
    call.arguments.back().end = size + 1;
  }
  // `F()` gives `F(...)` no variadic argument in GNU C, and an empty one in ISO C.
  call.lacks_variadic =
      body.variadic && (call.arguments.size() < body.parameters ||
                        (body.parameters == 1 && call.raw.empty() && !names_.dialect().strict));
  if (body.variadic && call.arguments.size() + 1 == body.parameters) call.arguments.emplace_back();
  if (call.arguments.size() != std::max<size_t>(body.parameters, 1) ||
      (body.parameters == 0 && !call.raw.empty())) {
    throw Unsupported{"a macro with the wrong number of arguments"};
  }
}

std::span<const Token> Expander::expanded(Call& call, size_t number) {
  Argument& argument = call.arguments[number];
  if (argument.expanded_begin == UINT32_MAX) {
    argument.expanded_begin = call.expanded.size();
    contexts_.push_back({call.raw.data() + argument.begin, call.raw.data() + argument.end, 0, 0});
    for (Token token; (token = next()).kind != Kind::end;) call.expanded.push_back(token);
    contexts_.pop_back();
    argument.space_follows = std::exchange(lead_, Lead::none) == Lead::firm;
    argument.expanded_end = call.expanded.size();
  }
  return {call.expanded.data() + argument.expanded_begin,
          call.expanded.data() + argument.expanded_end};
}

void Expander::substitute(const MacroBody& body, std::span<const Token> part, Call& call,
                          Product& product) {
  for (size_t i = 0; i < part.size(); ++i) {
    const Token& place = part[i];
    const bool after_paste = i > 0 && part[i - 1].has(Token::kPasteNext);
    if (place.name == word("__VA_OPT__") && body.variadic) {
      const size_t size = optional_size(part.subspan(i));
      Tokens inner;
      Product inside{inner};
      if (!expanded(call, body.parameters - 1).empty()) {
        substitute(body, part.subspan(i + 2, size - 3), call, inside);
      }
      i += size - 1;
      if (after_paste || part[i].has(Token::kPasteNext)) throw Unsupported{"## beside __VA_OPT__"};
      append(product, place, inner);
      continue;
    }
    if (place.kind != Kind::parameter) {
      append(product, place, {&place, 1});
      continue;
    }
    const Argument& argument = call.arguments[place.parameter];
    const std::span raw(call.raw.data() + argument.begin, call.raw.data() + argument.end);
    if (place.has(Token::kStringify)) {
      const Token string = stringify(raw);
      append(product, place, {&string, 1});
    } else if (after_paste || place.has(Token::kPasteNext)) {
      // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if there is no argument.
      const bool comma = product.paste_pending && product.tokens.back().name == ',' &&
                         body.variadic && place.parameter + 1U == body.parameters;
      Token spaced = place;
      if (comma) product.paste_pending = false;
      if (comma && call.lacks_variadic) product.tokens.pop_back();
      if (after_paste) respace(spaced, !raw.empty() && raw[0].has(Token::kAfterSpace));
      append(product, spaced, raw);
    } else {
      append(product, place, expanded(call, place.parameter));
      product.space_pending |= argument.space_follows;
    }
  }
}

void Expander::append(Product& product, const Token& place, std::span<const Token> tokens) {
  Tokens& out = product.tokens;
  if (tokens.empty()) {
    product.space_pending |=
        !product.paste_pending && !out.empty() && place.has(Token::kAfterSpace);
    product.paste_pending &= place.has(Token::kPasteNext);
    return;
  }
  if (product.paste_pending) {
    std::string joined(names_[out.back().name].text());
    if (joined.size() > kLongestToken) throw Unsupported{"a token that is too long"};
    Token pasted = Lexer::single(names_, std::move(joined.append(names_[tokens[0].name].text())));
    const uint8_t both = out.back().flags | tokens[0].flags;
    pasted.flags = (out.back().flags & kSpacing) | (both & Token::kFromCounter);
    if (pasted.has(Token::kFromCounter) && pasted.kind == Kind::identifier) {
      usage_.counted.push_back(pasted.name);
      usage_.units_own |= names_[pasted.name].macro != 0;
    }
    out.back() = pasted;
  } else {
    Token& first = out.emplace_back(tokens[0]);
    first.flags &= ~Token::kPasteNext;
    if (std::exchange(product.space_pending, false)) first.flags |= kSpacing;
    respace(first, place.has(Token::kAfterSpace));
  }
  out.insert(out.end(), tokens.begin() + 1, tokens.end());
  if (out.size() > kMostTokensMade) throw Unsupported{"macros that expand too far"};
  product.paste_pending = place.has(Token::kPasteNext);
}

Token Expander::stringify(std::span<const Token> tokens) {
  usage_.stringified = true;
  std::string text = "\"";
  for (const Token& token : tokens) {
    usage_.units_own |= token.has(Token::kFromCounter);
    if (text.size() > 1 && token.has(Token::kAfterSpace)) text += ' ';
    if (token.kind == Kind::literal) {
      append_escaped(text, names_[token.name].text());
    } else {
      text += names_[token.name].text();
    }
    if (text.size() > kLongestToken) throw Unsupported{"a token that is too long"};
  }
  return Lexer::single(names_, std::move(text += '"'));
}

Token Expander::value_of(const Token& name) {
  const Symbol& symbol = names_[name.name];
  std::string text;
  uint8_t flags = name.flags;
  switch (macros_[symbol].builtin) {
    case Builtin::line: {
      // Under a macro that takes no arguments, GCC gives the line of that macro.
      const bool inherited = !contexts_.empty() && contexts_[0].macro != 0 &&
                             !macros_.body_of(names_[contexts_[0].macro]).function_like;
      text = std::to_string(inherited ? contexts_[0].line : name.line);
      usage_.took_line = true;
      break;
    }
    case Builtin::file:
      append_escaped(text = "\"", macros_[symbol].definition);
      text += '"';
      break;
    case Builtin::counter:
      text = std::to_string(macros_.count());
      flags |= Token::kFromCounter;
      break;
    case Builtin::question: {
      std::string question(symbol.text());
      if (std::exchange(in_question_, true))
        throw Unsupported{question + " inside another question"};
      for (Token token; token.name != ')'; question += names_[token.name].text()) {
        token = next();
        if (token.kind <= Kind::end_of_line) throw Unsupported{question + " is unterminated"};
      }
      in_question_ = false;
      text = source_.answer(question);
      break;
    }
    case Builtin::unsupported:
      throw Unsupported{std::string(symbol.text())};
    default:
      return name;
  }
  if ((flags & Token::kFromCounter) == 0) usage_.spelling = mix(usage_.spelling, hash_of(text));
  Token token = Lexer::single(names_, std::move(text));
  token.line = name.line;
  token.flags = flags;
  return token;
}

}  // namespace mlwrap::slicer
