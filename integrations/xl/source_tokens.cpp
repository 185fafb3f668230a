#include "integrations/xl/source_tokens.h"

#include "base/text.h"
#include "slicer/request.h"

namespace mlwrap::xl {
namespace {

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";
constexpr size_t kDeepestBrackets = 256;

// XL's line markers need not say which headers are the system's.
constexpr std::array kSystemFolders{"/usr/include/", "/usr/lib/gcc/", "/opt/ibm/", "/opt/IBM/"};

class TokenReader {
 public:
  explicit TokenReader(std::string_view source) : source_(source) {}

  SourceTokens run(std::string_view text) {
    unit_.tokens.emplace_back();
    for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
      const std::string_view line = trimmed(text.substr(0, end));
      if (line.starts_with('#')) {
        take_directive(line.substr(1));
      } else if (!line.empty()) {
        take_line(text.substr(0, end + 1));
      }
    }
    if (!open_.empty() || !text.empty()) throw slicer::Unsupported{"an early end"};
    unit_.tokens.emplace_back();
    return std::move(unit_);
  }

 private:
  // As in `#line 7 "a.h"`, `# 7 "a.h" 1 3` or `#pragma pack(1)`.
  void take_directive(std::string_view line) {
    const auto words = words_of(line);
    const auto parts = split(line, '"');
    if (words.size() > 1 && words[0] == "pragma") {
      unit_.pragmas.push_back(words[1].substr(0, words[1].find('(')));
      if (!open_.empty())
        unit_.tokens.push_back({kPragma, Kind::identifier, Keyword::other, origin_});
    } else if (parts.size() == 3) {
      const auto holds = [&](const char* folder) { return parts[1].starts_with(folder); };
      const bool system = contains(parts[2], "3") || std::ranges::any_of(kSystemFolders, holds);
      origin_ = system ? Origin::system_header : Origin::header;
      if (parts[1] == source_) origin_ = Origin::main_file;
    }
  }

  void take_line(std::string_view line) {
    slicer::Lexer lexer(names_, line, 1);
    for (auto token = lexer.next(); token.kind != Kind::end && token.kind != Kind::end_of_line;
         token = lexer.next()) {
      const slicer::Symbol& symbol = names_[token.name];
      // The spelling is taken from the text, which outlives the names.
      const std::string_view text(lexer.position() - symbol.size, symbol.size);
      if (token.kind == Kind::punctuator) pair_up(text[0]);
      unit_.tokens.push_back({text, token.kind, symbol.keyword, origin_});
    }
  }

  void pair_up(char bracket) {
    if (kOpeners.contains(bracket)) open_.push_back(unit_.tokens.size());
    if (open_.size() > kDeepestBrackets) throw slicer::Unsupported{"brackets nested too deeply"};
    if (!kClosers.contains(bracket)) return;
    if (open_.empty() || unit_.tokens[open_.back()].text[0] != kOpeners[kClosers.find(bracket)])
      throw slicer::Unsupported{"a stray bracket"};
    unit_.tokens[open_.back()].reach = unit_.tokens.size() - open_.back();
    open_.pop_back();
  }

  std::string_view source_;
  slicer::Names names_{{.c99 = true}};
  SourceTokens unit_;
  Origin origin_ = Origin::main_file;
  std::vector<size_t> open_;
};

}  // namespace

Result<SourceTokens> SourceTokens::read(std::string_view text, std::string_view source) {
  try {
    return TokenReader(source).run(text);
  } catch (const slicer::Unsupported& unsupported) {
    return failure(unsupported.what);
  }
}

}  // namespace mlwrap::xl
