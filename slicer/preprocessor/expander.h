// Expands macros as GCC does, and notes what each expansion drew on.
#pragma once

#include <deque>
#include <span>

#include "slicer/preprocessor/macros.h"

namespace mlwrap::slicer {

class TokenSource {
 public:
  enum class Reach : uint8_t {
    line,
    // Over line breaks, up to the next directive.
    run,
    // Over directives too.
    file,
  };

  virtual ~TokenSource() = default;
  virtual Token pull(Reach reach) = 0;
  // The value of an expression such as `__has_builtin(x)`.
  virtual std::string answer(const std::string& question) = 0;
};

// What a stretch of text took from the macros.
struct Usage {
  // Each identifier that was looked up, once, and a sum of the states that they had.
  std::vector<Name> consulted;
  Hash consulted_state = 0;
  // Of the macros that were expanded: as they are spelled, and by their tokens.
  Hash spelling = 0;
  Hash tokens = 0;
  // The identifiers that were pasted from a value of __COUNTER__.
  std::vector<Name> counted{};
  bool stringified = false;
  bool took_line = false;
  // Another unit is unlikely to expand it alike.
  bool units_own = false;
};

class Expander {
 public:
  Expander(Names& names, Macros& macros, TokenSource& source)
      : names_(names), macros_(macros), source_(source) {}

  Token next();
  Token next_unexpanded() { return read(TokenSource::Reach::line); }
  // Whether the last token came from a macro.
  [[nodiscard]] bool is_expanding() const { return !contexts_.empty(); }

  // Starts a new usage. No two may have the same `stamp`.
  void start_usage(uint32_t stamp);
  [[nodiscard]] const Usage& usage() const { return usage_; }
  const Symbol& consult(Name name);

 private:
  using Tokens = std::vector<Token>;

  struct Context {
    const Token* at;
    const Token* end;
    // Zero for an argument that is being expanded, which nothing reads past.
    Name macro;
    uint32_t line;
    bool owns_buffer = false;
    bool space_follows = false;
  };

  struct Argument {
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t expanded_begin = UINT32_MAX;
    uint32_t expanded_end = 0;
    bool space_follows = false;
  };

  struct Call {
    std::vector<Argument> arguments;
    Tokens raw;
    Tokens expanded;
    bool lacks_variadic = false;
  };

  // What a body turns into, token by token.
  struct Product {
    Tokens& tokens;
    bool space_pending = false;
    // The last token is the left side of `##`.
    bool paste_pending = false;
  };

  Token read(TokenSource::Reach reach);
  void pop();
  // False if the name is left as it is.
  bool enter(const Token& name);
  bool take_parenthesis();
  void count_made(size_t tokens);
  void collect(const MacroBody& body, Call& call);
  std::span<const Token> expanded(Call& call, size_t number);
  void substitute(const MacroBody& body, std::span<const Token> part, Call& call, Product& product);
  void append(Product& product, const Token& place, std::span<const Token> tokens);
  Token stringify(std::span<const Token> tokens);
  Token value_of(const Token& name);

  Names& names_;
  Macros& macros_;
  TokenSource& source_;
  std::vector<Context> contexts_;
  // These two are used as stacks, and keep their memory.
  std::deque<Call> calls_;
  size_t calls_in_use_ = 0;
  std::deque<Tokens> buffers_;
  size_t buffers_in_use_ = 0;
  // Read from the source in search of a parenthesis.
  Token held_;
  // The next token stands where a macro's name stood, and takes its spacing.
  enum class Lead : uint8_t { none, tight, spaced, firm } lead_ = Lead::none;
  Usage usage_;
  uint32_t stamp_ = 0;
  size_t tokens_made_ = 0;
  bool in_question_ = false;
};

}  // namespace mlwrap::slicer
