#include "integrations/xl/survey.h"

#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "integrations/xl/function_scan.h"
#include "slicer/request.h"

namespace mlwrap::xl {
namespace {

// These must come before any header, or are the user's own choice of levels.
constexpr std::array kPragmasAgainstOurs{"chars",   "langlvl",  "option", "option_override",
                                         "options", "priority", "strings"};

// clang-format off
constexpr std::array kFloatingTypes{
    "float", "double", "_Complex", "__complex__", "__float128", "__ibm128", "_Float32", "_Float64",
    "_Float128", "_Float32x", "_Float64x", "_Decimal32", "_Decimal64", "_Decimal128"};

struct WordGuard {
  std::string_view name;
  Guard guard;
};

// Words in a function.
constexpr auto kWordGuards = std::to_array<WordGuard>({
    {kPragma, Guard::loop_pragma},
    {"__builtin_constant_p", Guard::constant_test}, {"__builtin_object_size", Guard::constant_test},
    {"setjmp", Guard::unusual_frame}, {"_setjmp", Guard::unusual_frame},
    {"sigsetjmp", Guard::unusual_frame}, {"__sigsetjmp", Guard::unusual_frame},
    {"vfork", Guard::unusual_frame}, {"getcontext", Guard::unusual_frame},
    {"swapcontext", Guard::unusual_frame}});

// A call of any other function that nothing declares may need constant operands.
constexpr std::array kPlainBuiltins{
    "__builtin_va_*", "__builtin_expect", "__builtin_offsetof", "__builtin_unreachable",
    "__builtin_trap", "__builtin_mem*", "__builtin_str*", "__builtin_bswap*", "__builtin_c[lt]z*"};
// clang-format on

using Tokens = std::span<const Token>;

// What the unit has said of a name at file scope.
struct Declared {
  Origin origin = Origin::system_header;
  bool is_function = false;
  bool is_static = false;
  bool is_extern = false;
  bool is_inline = false;
  Attribute attribute = Attribute::none;
  // The function's own, and those of its callers.
  GuardSet guards = 0;
  GuardSet callers_guards = 0;
  bool never_returns = false;
  // Places among the definitions.
  std::vector<size_t> definitions{};
};

struct Definition {
  // Null if it is not plain to see.
  const Token* name;
  Tokens head;
  const Token* body;
  bool nameable;
  Scan scan{};
  GuardSet guards = 0;
};

bool is_floating_number(const Token& token) {
  const bool hexadecimal = token.text.size() > 1 && (token.text[1] | 32) == 'x';
  return token.kind == Kind::number &&
         token.text.find_first_of(hexadecimal ? ".pP" : ".eE") != std::string_view::npos;
}

bool has(Tokens tokens, Keyword keyword) {
  return std::ranges::contains(tokens, keyword, &Token::keyword);
}

bool has_word(Tokens tokens, std::string_view word) {
  return std::ranges::contains(tokens, word, &Token::text);
}

bool is_decoration(const Token& token) {
  return token.keyword == Keyword::attribute || token.keyword == Keyword::asm_ ||
         token == "__align";
}

// The names that a declaration declares, and maybe a few more.
std::vector<const Token*> declared_in(Tokens piece) {
  std::vector<const Token*> names;
  for (const Token* at = piece.data(); at < piece.data() + piece.size();) {
    const bool ends = is_decoration(at[1]) || at[1].kind == Kind::end ||
                      (at[1].text.size() == 1 && contains("([,;=:)", at[1].text));
    if (at->is_name() && ends) names.push_back(at);
    // As in `double (*f)(int)` and `double (f)(int)`.
    const bool wraps_a_name = *at == "(" && (at[1] == "*" || (at->reach == 2 && at[3] == "("));
    at = wraps_a_name ? at + 1 : past(at);
  }
  return names;
}

class Surveyor {
 public:
  Surveyor(const SourceTokens& unit, bool is_cxx) : is_cxx_(is_cxx) {
    const Tokens all(unit.tokens.begin() + 1, unit.tokens.end() - 1);
    read_scope(all, true);
    // Operators and templates hide the types in C++.
    all_floating_ = is_cxx && std::ranges::any_of(all, [&](const Token& token) {
                      return token.origin != Origin::system_header && is_floating(token);
                    });
  }

  Survey run(unsigned level) {
    for (size_t i = 0; i < definitions_.size(); ++i) examine(i);
    spread_guards();
    Survey survey;
    std::unordered_map<size_t, size_t> places;
    for (const auto& [i, function] : std::views::enumerate(definitions_)) {
      if (can_be_named(function)) {
        places[i] = survey.guards.size();
        survey.guards.push_back(function.guards);
        survey.facts.functions.push_back(facts_of(function, level));
      } else if (function.name == nullptr || !names_[function.name->text].is_inline ||
                 (function.body->origin != Origin::system_header &&
                  (function.guards & kKeepTheLevel) != 0)) {
        survey.complete = false;
      }
    }
    for (const auto& [caller, callee, frequency, depth] : calls_) {
      if (!places.contains(caller) || !places.contains(callee)) continue;
      Features& features = survey.facts.functions[places[callee]].features;
      features[Feature::recursive] |= caller == callee ? 1 : 0;
      features[Feature::callers] += 1;
      features[Feature::loop_callers] += depth > 0 ? 1 : 0;
      if (caller != callee)
        survey.calls.push_back({places[caller], places[callee], frequency, depth});
    }
    relate(survey.facts, survey.calls);
    survey.complete &= !is_cxx_;
    return survey;
  }

 private:
  [[nodiscard]] bool may_be_a_member(const Token& token) const {
    return is_cxx_ || (&token)[-1] == "." || (&token)[-1] == "->";
  }
  [[nodiscard]] bool is_floating(const Token& token) const {
    return is_floating_number(token) ||
           (token.kind == Kind::identifier &&
            (floating_.contains(token.text) ||
             (may_be_a_member(token) && floating_members_.contains(token.text))));
  }
  [[nodiscard]] bool any_floating(Tokens tokens) const {
    return std::ranges::any_of(tokens, [&](const Token& token) { return is_floating(token); });
  }

  void read_scope(Tokens scope, bool global) {
    const Token* start = scope.data();
    for (const Token* at = start; at < scope.data() + scope.size(); at = past(at)) {
      const Tokens head(start, at);
      if (*at == ";") {
        declare(head, false);
      } else if (*at != "{") {
        continue;
      } else if (at[-1].kind == Kind::literal || (is_cxx_ && has_word(head, "namespace"))) {
        read_scope({at + 1, at->reach - 1}, global && at[-1].kind == Kind::literal);
      } else if (!define(head, at, global)) {
        read_members({at + 1, at->reach - 1});
        continue;
      }
      start = past(at);
    }
  }

  // A member's name stands for every member of that name.
  void read_members(Tokens members) {
    const Token* start = members.data();
    for (const Token& token : members) {
      if (token != ";" && token != "{" && token != "}") continue;
      if (const Tokens piece(start, &token); any_floating(piece))
        add_declared(piece, floating_members_);
      start = &token + 1;
    }
  }

  static void add_declared(Tokens piece, std::unordered_set<std::string_view>& names) {
    for (const Token* name : declared_in(piece)) names.insert(name->text);
  }

  void declare(Tokens piece, bool defines) {
    bool floating = false;
    for (const Token* at = piece.data(); at < piece.data() + piece.size();
         at = *at == "{" ? past(at) : at + 1)
      floating |= is_floating(*at);
    if (floating || (is_cxx_ && any_floating(piece))) add_declared(piece, floating_);
    const auto marked = [&](const std::string& word) {
      return has(piece, Keyword::attribute) &&
             (has_word(piece, word) || has_word(piece, "__" + word + "__"));
    };
    const auto names = declared_in(piece);
    if (names.empty()) return;
    const bool is_static = has(piece, Keyword::static_);
    const bool is_extern = has(piece, Keyword::extern_);
    const bool is_inline = has(piece, Keyword::inline_);
    const bool never_returns = marked("noreturn");
    const GuardSet guards = marked("section") ? bit(Guard::section) : 0;
    const GuardSet callers = marked("error") || marked("warning") ? bit(Guard::error_call) : 0;
    Attribute attribute = marked("cold") ? Attribute::cold : Attribute::none;
    if (marked("hot") || marked("optimize")) attribute = Attribute::hot;
    for (const Token* name : names) {
      const auto [entry, fresh] = names_.try_emplace(name->text, Declared{.origin = name->origin});
      Declared& declared = entry->second;
      const bool is_function = name[1] == "(" || (name[-1] == "(" && name[1] == ")");
      declared.is_function |= is_function;
      declared.is_static |= is_static;
      declared.is_extern = (fresh || declared.is_extern) && !defines && (is_extern || is_function);
      declared.is_inline |= is_inline;
      declared.never_returns |= never_returns;
      declared.guards |= guards;
      declared.callers_guards |= callers;
      if (attribute != Attribute::none) declared.attribute = attribute;
    }
  }

  // Returns whether the brace opens a function's body.
  bool define(Tokens head, const Token* brace, bool global) {
    const Token* name = nullptr;
    bool qualified = false;
    for (const Token* at = head.data(); at < brace; at = past(at)) {
      if (*at == "=" && at[-1] != "operator") return false;
      if (name == nullptr && at->is_name() && !is_decoration(*at) && at[1] == "(" && at[2] != "*")
        name = at;
      qualified |= *at == ":" || *at == "template" || *at == "operator";
    }
    const bool is_type = has(head, Keyword::struct_) || has(head, Keyword::union_) ||
                         has(head, Keyword::enum_) || (is_cxx_ && has_word(head, "class"));
    if (name == nullptr && is_type && !has_word(head, "*")) return false;
    declare(head, true);
    if (name != nullptr) names_[name->text].definitions.push_back(definitions_.size());
    definitions_.push_back({name, head, brace, global && !qualified});
    return true;
  }

  bool can_be_named(const Definition& function) {
    if (function.name == nullptr || !function.nameable) return false;
    const Declared& declared = names_[function.name->text];
    return declared.definitions.size() == 1 && !declared.is_inline;
  }

  void examine(size_t place) {
    Definition& function = definitions_[place];
    function.scan = scan_function(function.body);
    GuardSet& guards = function.guards;
    if (function.name != nullptr) guards = names_[function.name->text].guards;
    const Tokens body(function.body, past(function.body));
    if (all_floating_ || any_floating(function.head) || any_floating(body))
      guards |= bit(Guard::floating_point);
    for (const Token& token : body) {
      if (token.kind == Kind::identifier) guards |= guards_for_word(token, function.scan.tests);
    }
    for (const CallSite& call : function.scan.calls) guards |= guards_for_call(place, call);
    if (function.scan.tests && function.scan.calls.empty()) guards |= bit(Guard::straight_select);
    if (is_cxx_) guards |= bit(Guard::link_assertion);
  }

  GuardSet guards_for_word(const Token& word, bool tests) {
    if (word.keyword == Keyword::asm_) return bit(Guard::assembly);
    if (const WordGuard* row = find_row(kWordGuards, word.text)) return bit(row->guard);
    const auto found = names_.find(word.text);
    if (found == names_.end()) return 0;
    const Declared& declared = found->second;
    if (declared.is_function && (&word)[1] != "(") taken_.insert(word.text);
    // An inline function need not have a copy to call, and a function that is kept brings all that
    // it names.
    const bool may_lack_a_copy = declared.is_inline && !declared.is_static;
    const bool may_be_missing =
        declared.origin != Origin::system_header && (declared.is_extern || declared.is_function);
    return declared.callers_guards |
           (may_lack_a_copy || (tests && may_be_missing) ? bit(Guard::link_assertion) : 0);
  }

  GuardSet guards_for_call(size_t caller, const CallSite& call) {
    const auto found = call.callee != nullptr ? names_.find(call.callee->text) : names_.end();
    const bool known = found != names_.end();
    GuardSet guards = call.last && (!known || found->second.origin != Origin::system_header)
                          ? bit(Guard::tail_call)
                          : 0;
    if (call.callee == nullptr) return guards;
    Features& features = definitions_[caller].scan.features;
    if (!known) {
      const std::string name(call.callee->text);
      const auto is_it = [&](const char* pattern) { return matches_pattern(pattern, name); };
      const bool built_in = name.starts_with("__") || name.starts_with("vec_");
      ++features[built_in ? Feature::builtin_calls : Feature::indirect_calls];
      return guards |
             (built_in && std::ranges::none_of(kPlainBuiltins, is_it) ? bit(Guard::intrinsic) : 0);
    }
    const Declared& callee = found->second;
    features[Feature::external_calls] += callee.definitions.empty() ? 1 : 0;
    features[Feature::fatal_calls] +=
        callee.never_returns || callee.attribute == Attribute::cold ? 1 : 0;
    for (const size_t place : callee.definitions)
      calls_.push_back({caller, place, call.frequency, call.loop_depth});
    // `if (impossible) link_error();` is an old way to assert, with a callee declared on the spot.
    if (call.after_a_test && callee.definitions.empty() && callee.origin == Origin::main_file)
      guards |= bit(Guard::constant_branch);
    return guards;
  }

  // Inlining makes one function's code depend on another's level.
  void spread_guards() {
    std::vector<GuardSet> gained(definitions_.size());
    for (const bool upwards : {true, false}) {
      std::vector<std::vector<size_t>> next(definitions_.size());
      for (const Call& call : calls_)
        next[upwards ? call.callee : call.caller].push_back(upwards ? call.caller : call.callee);
      std::vector<GuardSet> reached(definitions_.size());
      std::vector<std::pair<size_t, GuardSet>> pending;
      for (const auto& [i, function] : std::views::enumerate(definitions_))
        pending.emplace_back(i, function.guards & kKeepTheLevel);
      while (!pending.empty()) {
        const auto [place, guards] = pending.back();
        pending.pop_back();
        if ((guards & ~reached[place]) == 0) continue;
        gained[place] |= reached[place] |= guards;
        for (const size_t other : next[place]) pending.emplace_back(other, guards);
      }
    }
    for (auto [function, guards] : std::views::zip(definitions_, gained)) function.guards |= guards;
  }

  FunctionFacts facts_of(const Definition& function, unsigned level) {
    const Token* name = function.name;
    const Declared& declared = names_[name->text];
    Features features = function.scan.features;
    count_own_name(features, topics_of(name->text));
    if (name[2] != ")" && (name[2] != "void" || name[3] != ")")) {
      features[Feature::parameters] = 1;
      for (const Token* at = name + 2; at < past(name + 1); at = past(at))
        features[Feature::parameters] += *at == "," ? 1 : 0;
    }
    features[Feature::returns_nothing] = name[-1] == "void" ? 1 : 0;
    features[Feature::exported] = declared.is_static ? 0 : 1;
    // One that nothing calls is named in some table.
    const bool taken = taken_.contains(name->text) ||
                       (declared.is_static && !called().contains(declared.definitions[0]));
    features[Feature::address_taken] = taken ? 1 : 0;
    features[Feature::runs_once] = *name == "main" ? 1 : 0;
    features[Feature::level] = std::min(level, 3U);
    return {{std::string(name->text), declared.is_static}, declared.attribute, {}, features};
  }

  const std::unordered_set<size_t>& called() {
    if (called_.empty()) called_.insert_range(calls_ | std::views::transform(&Call::callee));
    return called_;
  }

  bool is_cxx_;
  bool all_floating_ = false;
  std::unordered_set<std::string_view> floating_members_;
  // Types, variables and functions that have to do with floating point.
  std::unordered_set<std::string_view> floating_{kFloatingTypes.begin(), kFloatingTypes.end()};
  std::unordered_map<std::string_view, Declared> names_;
  std::unordered_set<std::string_view> taken_;
  std::unordered_set<size_t> called_;
  std::vector<Definition> definitions_;
  std::vector<Call> calls_;
};

}  // namespace

Result<Survey> Survey::of(std::string_view text, std::string_view source, bool is_cxx,
                          unsigned level) {
  const auto unit = SourceTokens::read(text, source);
  if (!unit) return failure(unit.error());
  for (const std::string_view pragma : unit->pragmas) {
    if (is_among(kPragmasAgainstOurs, pragma)) return failure("#pragma " + std::string(pragma));
  }
  try {
    return Surveyor(*unit, is_cxx).run(level);
  } catch (const slicer::Unsupported& unsupported) {
    return failure(unsupported.what);
  }
}

bool shows_the_clock(std::string_view text) {
  const auto is_a_reading = [](std::string_view literal) {
    return literal.size() < 32 &&
           (matches_pattern("*[0-9]:[0-5][0-9]:[0-6][0-9]*", std::string(literal)) ||
            matches_pattern("[A-Z][a-z][a-z] [ 0-3][0-9] [0-9][0-9][0-9][0-9]*",
                            std::string(literal)));
  };
  return std::ranges::any_of(split(text, '"'), is_a_reading);
}

}  // namespace mlwrap::xl
