#include "slicer/inspection.h"

#include "slicer/preprocessor/file.h"
#include "slicer/preprocessor/lexer.h"
#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

// How well the name stands for its passage. Zero if not at all.
int rank_of(const Mention& mention, const Symbol& symbol) {
  if (!mention.has(Mention::kDeclared) || symbol.size == 0) return 0;
  if (mention.has(Mention::kDefined)) return 4;
  if (mention.has(Mention::kTypedef)) return 3;
  return symbol.is_tag ? 1 : 2;
}

std::string keyword_of(const Mention& mention) {
  if (mention.has(Mention::kStruct)) return "struct ";
  if (mention.has(Mention::kUnion)) return "union ";
  return mention.has(Mention::kEnum) ? "enum " : "";
}

std::vector<Hash> tokens_of(const std::string& text, const Dialect& dialect) {
  const File file({}, text, dialect);
  Names names(dialect);
  std::vector<Hash> tokens;
  for (const Segment& segment : file.contents.segments) {
    if (segment.kind != Directive::text) continue;
    Lexer lexer(names, file.text(segment.begin, segment.end), 0);
    for (Token token; (token = lexer.next()).kind != Kind::end;) {
      if (token.kind != Kind::end_of_line) tokens.push_back(names[token.name].hash);
    }
  }
  return tokens;
}

}  // namespace

std::string describe(const Passage& passage, const Unit& unit, const Names& names) {
  std::string title = (passage.gist.traits & Gist::kHasPragma) != 0 ? "a pragma" : "a declaration";
  int best = 0;
  for (const Mention& mention : passage.mentions.in(unit.mentions)) {
    const Symbol& symbol = names[mention.name];
    const int rank = rank_of(mention, symbol);
    // Of nested types, the outermost ends last.
    if (rank == 0 || rank < best || (rank == best && !symbol.is_tag)) continue;
    best = rank;
    title = keyword_of(mention).append(symbol.text());
  }
  return std::string(unit.visits[passage.visit].path) + ":" + std::to_string(passage.line) + ": " +
         title;
}

Result<> compare_tokens(const std::string& preprocessed, const Unit& unit, const Names& names) try {
  const std::vector<Hash> tokens = tokens_of(preprocessed, names.dialect());
  std::span rest(tokens);
  for (const Passage& passage : unit.passages) {
    const auto part = rest.first(std::min<size_t>(rest.size(), passage.gist.token_count));
    Hash sum = 0;
    for (size_t i = 0; i < part.size(); ++i) sum += part[i] * Gist::weight(i);
    if (sum != passage.gist.tokens)
      return failure(describe(passage, unit, names) + " has other tokens in GCC's output");
    rest = rest.subspan(part.size());
  }
  if (!rest.empty()) return failure("GCC's output has more tokens");
  return {};
} catch (const Unsupported& trouble) {
  return failure("GCC's output has " + trouble.what);
}

}  // namespace mlwrap::slicer
