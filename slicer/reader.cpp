#include "slicer/reader.h"

#include <map>
#include <ranges>

namespace mlwrap::slicer {
namespace {

// Of one passage, in one record.
constexpr size_t kMostVersions = 4;
// A header of X-macros may be included any number of times.
constexpr size_t kMostNewRounds = 16;
constexpr size_t kMostTurns = 64;

}  // namespace

Reader::Reader(Names& names, Macros& macros, Walker& walker, Unit& unit)
    : names_(names),
      macros_(macros),
      walker_(walker),
      unit_(unit),
      expander_(names, macros, *this),
      summariser_(names, unit) {}

void Reader::read() {
  while (start_run(false)) {
    for (;;) {
      if (!draft_ && offset_ == from_) {
        while (offset_ < run_->end && recall()) {
        }
        if (offset_ == run_->end) break;
        start_lexer();
      }
      const Token token = expander_.next();
      if (token.kind == Kind::end) break;
      if (token.kind != Kind::end_of_line) {
        take(token);
      } else if (draft_ && boundary_.reached()) {
        finish();
      }
    }
    if (draft_) close_piece();
  }
  if (draft_) throw Unsupported{"an unfinished declaration"};
}

bool Reader::start_run(bool among_arguments) {
  run_ = walker_.next_run(among_arguments);
  if (run_ == nullptr) return false;
  const Frame& frame = walker_.frame();
  from_ = offset_ = run_->begin;
  line_ = run_->line;
  const auto all =
      unit_.visits[frame.visit].nameless ? std::span<const Memo>() : frame.file->contents.memos;
  memos_ = {std::ranges::lower_bound(all, from_, {}, &Memo::from), all.end()};
  if (!draft_) return true;

  start_lexer();
  Passage& passage = unit_.passages[draft_->index];
  piece_ = {frame.visit, offset_, 0, line_, piece_.subject, Piece::Kind::sequel};
  draft_->in_pieces = true;
  draft_->raw = mix(draft_->raw, frame.system);
  passage.gist.wording = mix(passage.gist.wording, frame.system);
  passage.gist.layout = mix(passage.gist.layout, frame.name_hash);
  // A pragma inside it matters where it stands.
  if (const size_t seen = unit_.passages.size();
      std::exchange(draft_->passages_seen, seen) != seen) {
    draft_->raw = mix(draft_->raw, seen - draft_->index);
    passage.gist.traits |= Gist::kEssential | Gist::kHasPragma;
  }
  return true;
}

void Reader::start_lexer() {
  const Frame& frame = walker_.frame();
  lexer_.emplace(names_, frame.file->text(offset_, run_->end), line_ + frame.line_shift);
}

bool Reader::recall() {
  while (!memos_.empty() && memos_.front().from < from_) memos_ = memos_.subspan(1);
  versions_tried_ = 0;
  for (const Memo& memo : memos_) {
    if (memo.from != from_) break;
    ++versions_tried_;
    File& file = *walker_.frame().file;
    file.number_names(names_);
    Gist gist = memo.gist;
    std::vector<std::pair<Name, Name>> replaced;
    for (const Stencil& stencil : memo.stencils.in(file.contents.stencils)) {
      const Symbol& old = names_[file.numbers[stencil.name]];
      const Name name =
          names_.intern_copy(std::string(old.text())
                                 .replace(stencil.begin, stencil.end - stencil.begin,
                                          std::to_string(macros_.counted() + stencil.turn)));
      gist.tokens += stencil.weight * (names_[name].hash - old.hash);
      replaced.emplace_back(stencil.name, std::exchange(file.numbers[stencil.name], name));
    }
    const bool taken = take_over(memo, gist);
    for (const auto [recorded, name] : replaced) file.numbers[recorded] = name;
    if (taken) return true;
  }
  return false;
}

bool Reader::take_over(const Memo& memo, const Gist& gist) {
  const Contents& record = walker_.frame().file->contents;
  const std::span<const Name> numbers = walker_.frame().file->numbers;
  const size_t first_macro = unit_.macros.size();
  Hash state = 0;
  for (const Name recorded : memo.consulted.in(record.consulted)) {
    const Symbol& symbol = names_[numbers[recorded]];
    state += symbol.macro_state;
    if (symbol.macro != 0) unit_.macros.push_back(numbers[recorded]);
  }
  if (state != memo.consulted_state) {
    unit_.macros.resize(first_macro);
    return false;
  }
  Passage& passage = add_passage(memo.line);
  passage.gist = gist;
  passage.counts = {macros_.count(memo.turns), memo.turns};
  passage.macros = Range::since(first_macro, unit_.macros);
  passage.mentions = {static_cast<uint32_t>(unit_.mentions.size()), memo.mentions.size};
  passage.members = {static_cast<uint32_t>(unit_.members.size()), memo.members.size};
  for (const auto [name, roles] : memo.mentions.in(record.mentions))
    unit_.mentions.push_back({numbers[name], roles});
  for (const auto [name, type] : memo.members.in(record.members))
    unit_.members.push_back({numbers[name], numbers[type]});
  unit_.pieces.push_back({passage.visit, memo.begin, memo.end, memo.line,
                          static_cast<uint32_t>(unit_.passages.size() - 1), Piece::Kind::start});
  from_ = offset_ = memo.end;
  line_ = memo.end_line;
  tokens_recalled_ += gist.token_count;
  return true;
}

Token Reader::pull(Reach reach) {
  for (;;) {
    const Token token = lexer_->next();
    if (token.kind == Kind::end) {
      if (reach != Reach::file) return token;
      close_piece();
      start_run(true);
      continue;
    }
    const Hash remarks = lexer_->take_remarks();
    if (token.kind == Kind::end_of_line) {
      offset_ = lexer_->position() - walker_.frame().file->text().data();
      line_ = lexer_->line() - walker_.frame().line_shift;
      if (draft_) draft_->raw += remarks;
      if (reach == Reach::line) return token;
      continue;
    }
    if (!draft_) open();
    Passage& passage = unit_.passages[draft_->index];
    draft_->raw = mix(draft_->raw + remarks, names_[token.name].hash);
    draft_->spacing = mix(draft_->spacing, token.flags);
    passage.gist.layout =
        mix(passage.gist.layout, (Hash{token.line - passage.line} << 32) + lexer_->column());
    return token;
  }
}

void Reader::take(const Token& token) {
  if (token.name == word("_Pragma")) return take_pragma();
  tokens_.push_back(token);
  boundary_.take(token, names_);
}

void Reader::take_pragma() {
  std::array<Token, 3> operand;
  for (Token& token : operand) {
    while ((token = expander_.next()).kind == Kind::end_of_line) {
    }
  }
  if (operand[0].name != '(' || operand[2].name != ')') throw Unsupported{"an unusual _Pragma"};
  draft_->raw =
      mix(draft_->raw, tokens_.size(), walker_.apply_pragma(names_[operand[1].name].text()));
  unit_.passages[draft_->index].gist.traits |= Gist::kEssential | Gist::kHasPragma;
}

Passage& Reader::add_passage(uint32_t line) {
  const Frame& frame = walker_.frame();
  Passage& passage = unit_.passages.emplace_back();
  passage.line = line + frame.line_shift;
  passage.place = mix(frame.name_hash, passage.line);
  passage.context = mix(walker_.pragmas().state(), frame.system, frame.units_own);
  passage.visit = frame.visit;
  passage.counts.begin = macros_.counted();
  passage.system = frame.system;
  passage.in_main_file = frame.units_own;
  passage.essential_here = walker_.pragmas().hides_symbols();
  passage.packed_here = walker_.pragmas().packs();
  return passage;
}

void Reader::open() {
  const uint32_t index = unit_.passages.size();
  const Passage& passage = add_passage(line_);
  draft_ = {
      .index = index, .visit = passage.visit, .hashed_to = offset_, .passages_seen = index + 1};
  draft_->from = from_;
  piece_ = {passage.visit, offset_, 0, line_, index, Piece::Kind::start};
  tokens_.clear();
  expander_.start_usage(walker_.next_stamp());
}

// What stands between two pieces counts too, since GCC reads it to judge indentation.
void Reader::close_piece() {
  piece_.end = offset_;
  unit_.pieces.push_back(piece_);
  const uint32_t begin =
      std::exchange(draft_->visit, piece_.visit) == piece_.visit ? draft_->hashed_to : piece_.begin;
  draft_->hashed_to = piece_.end;
  Hash& wording = unit_.passages[draft_->index].gist.wording;
  wording = mix(wording, hash_of(walker_.frame().file->text(begin, piece_.end)));
}

void Reader::finish() {
  close_piece();
  const Usage& usage = expander_.usage();
  Passage& passage = unit_.passages[draft_->index];
  Gist& gist = passage.gist;
  gist.token_count = tokens_.size();
  gist.wording = mix(gist.wording, usage.spelling);
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const Hash hash = names_[tokens_[i].name].hash;
    gist.tokens += hash * Gist::weight(i);
    // What GCC says does not depend on the number in a name.
    if (tokens_[i].has(Token::kFromCounter) && tokens_[i].kind != Kind::identifier)
      gist.wording = mix(gist.wording, hash);
  }
  // The last two would hold even if spaces in a string, or a line, were not GCC's.
  gist.content = mix(draft_->raw, usage.tokens, usage.stringified ? draft_->spacing : 0,
                     usage.took_line ? mix(passage.line, gist.layout) : 0);
  passage.counts.size = macros_.counted() - passage.counts.begin;
  passage.macros = {static_cast<uint32_t>(unit_.macros.size()),
                    static_cast<uint32_t>(usage.consulted.size())};
  unit_.macros.append_range(usage.consulted);
  const Frame& frame = walker_.frame();
  const bool repeatable = !draft_->in_pieces && !usage.units_own && !frame.units_own &&
                          (gist.traits & Gist::kHasPragma) == 0 &&
                          !unit_.visits[frame.visit].nameless;
  const auto stencils =
      repeatable && versions_tried_ < kMostVersions && frame.file->new_rounds < kMostNewRounds
          ? cut_stencils(passage.counts)
          : std::nullopt;
  summariser_.summarise(tokens_, passage);
  if (stencils) {
    std::vector<Memo>& memos = frame.file->new_memos;
    if (!memos.empty() && memos.back().from >= draft_->from) ++frame.file->new_rounds;
    memos.push_back({gist, usage.consulted_state, draft_->from, piece_.begin, piece_.end,
                     piece_.line, line_, passage.counts.size, passage.macros, passage.mentions,
                     passage.members, *stencils});
  }
  from_ = offset_;
  draft_.reset();
}

// Nothing unless each value shows only in names, and it is plain to see where.
std::optional<Range> Reader::cut_stencils(Range counts) {
  if (counts.size == 0) return Range{};
  if (counts.size > kMostTurns) return std::nullopt;
  std::map<Name, Stencil> stencils;
  for (const Name name : expander_.usage().counted) {
    const std::string_view text = names_[name].text();
    size_t places = 0;
    for (uint32_t turn = 0; turn < counts.size; ++turn) {
      const std::string digits = std::to_string(counts.begin + turn);
      for (size_t at = 0; (at = text.find(digits, at)) != std::string_view::npos; ++at, ++places) {
        stencils[name] = {0, name, static_cast<uint16_t>(turn), static_cast<uint8_t>(at),
                          static_cast<uint8_t>(at + digits.size())};
      }
    }
    if (places != 1 || text.size() > UINT8_MAX) return std::nullopt;
  }
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const auto stencil = stencils.find(tokens_[i].name);
    if (tokens_[i].has(Token::kFromCounter) != (stencil != stencils.end())) return std::nullopt;
    if (stencil != stencils.end()) stencil->second.weight += Gist::weight(i);
  }
  std::vector<Stencil>& pool = walker_.frame().file->new_stencils;
  const size_t first = pool.size();
  pool.append_range(std::views::values(stencils));
  return Range::since(first, pool);
}

}  // namespace mlwrap::slicer
