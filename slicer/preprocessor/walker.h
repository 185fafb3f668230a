// Follows a unit's directives, and hands out the runs of text that are left.
#pragma once

#include <optional>

#include "slicer/preprocessor/expander.h"
#include "slicer/preprocessor/pragmas.h"
#include "slicer/preprocessor/questions.h"
#include "slicer/preprocessor/sources.h"

namespace mlwrap::slicer {

// A file that is being read.
struct Frame {
  Header* header = nullptr;
  File* file = nullptr;
  uint32_t visit = 0;
  size_t next_segment = 0;
  bool system = false;
  bool units_own = false;
  // As #line has left them. The name is that of __FILE__, and the hash that of the key.
  std::string_view name;
  Hash name_hash = 0;
  uint32_t line_shift = 0;
};

// All of it throws Unsupported.
class Walker : TokenSource {
 public:
  Walker(const Request& request, Names& names, Macros& macros, Sources& sources,
         Questions& questions, Unit& unit);

  // Null at the end of the unit. Among the arguments of a macro, no file may begin or end.
  const Segment* next_run(bool among_arguments);
  // Takes the operand of `_Pragma`, and gives a hash of what it says.
  Hash apply_pragma(std::string_view literal);

  [[nodiscard]] const Frame& frame() const { return frames_.back(); }
  [[nodiscard]] const Pragmas& pragmas() const { return pragmas_; }
  // For a new usage.
  uint32_t next_stamp() { return ++stamp_; }
  std::string answer(const std::string& question) override;
  // Where it is, as in "a.h:12".
  [[nodiscard]] std::string position() const;

 private:
  Token pull(Reach reach) override;
  bool start_next_file();
  void enter(Header& header, uint32_t line);
  void enter_invented(std::string text, bool units_own);
  void push(Frame frame, Hash arrival);
  void rename(std::string_view name);
  void show_file_name();

  void obey(const Segment& segment);
  void change_macro(const Segment& segment);
  void choose_group(const Segment* segment);
  bool evaluate(const Segment& segment);
  void include(const Segment& segment);
  Header* search(std::string_view spelled, bool next);
  std::string header_name(Token first);
  void set_line(const Segment& segment);
  PragmaEffect apply_pragma(std::string_view text, Hash& content);
  void add_essential(const Segment& segment, Hash content, Range mentions);

  Name macro_name(const Segment& segment);
  void start_line(std::string_view text, uint32_t line);
  void start_line(const Segment& segment);
  void end_line(uint32_t user);
  void add_piece(const Segment& segment, Piece::Kind kind, uint32_t subject = 0);
  void note(Hash fact);

  const Request& request_;
  Names& names_;
  Macros& macros_;
  Sources& sources_;
  Unit& unit_;
  Questions& questions_;
  Pragmas pragmas_;
  Expander expander_;
  std::optional<Lexer> lexer_;
  std::vector<Frame> frames_;
  std::vector<Token> condition_;
  // The files that are read before the main one count up to it.
  size_t files_started_ = 0;
  Header* main_ = nullptr;
  uint32_t counted_ = 0;
  uint32_t stamp_ = 0;
};

}  // namespace mlwrap::slicer
