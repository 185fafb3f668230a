// Turns the runs of text into passages: from a header's record where that still holds, and
// otherwise by expanding macros and parsing.
#pragma once

#include "slicer/boundary.h"
#include "slicer/preprocessor/walker.h"
#include "slicer/summary.h"

namespace mlwrap::slicer {

class Reader : TokenSource {
 public:
  Reader(Names& names, Macros& macros, Walker& walker, Unit& unit);

  // Throws Unsupported.
  void read();

  // How many tokens came from records.
  [[nodiscard]] size_t tokens_recalled() const { return tokens_recalled_; }

 private:
  // The passage that is being read.
  struct Draft {
    size_t index = 0;
    uint32_t from = 0;
    // Of the tokens before preprocessing, and of the spaces between them.
    Hash raw = 0;
    Hash spacing = 0;
    // Where its last piece ended, if that was in this visit.
    uint32_t visit = 0;
    uint32_t hashed_to = 0;
    size_t passages_seen = 0;
    bool in_pieces = false;
  };

  Token pull(Reach reach) override;
  std::string answer(const std::string& question) override { return walker_.answer(question); }

  bool start_run(bool among_arguments);
  void start_lexer();
  bool recall();
  bool take_over(const Memo& memo, const Gist& gist);
  std::optional<Range> cut_stencils(Range counts);
  void take(const Token& token);
  void take_pragma();
  Passage& add_passage(uint32_t line);
  void open();
  void close_piece();
  void finish();

  Names& names_;
  Macros& macros_;
  Walker& walker_;
  Unit& unit_;
  Expander expander_;
  Summariser summariser_;
  Boundary boundary_;
  const Segment* run_ = nullptr;
  std::optional<Lexer> lexer_;
  // The start of the present line, and of the text after the last passage.
  uint32_t offset_ = 0;
  uint32_t line_ = 0;
  uint32_t from_ = 0;
  std::span<const Memo> memos_;
  size_t versions_tried_ = 0;
  Piece piece_;
  std::optional<Draft> draft_;
  std::vector<Token> tokens_;
  size_t tokens_recalled_ = 0;
};

}  // namespace mlwrap::slicer
