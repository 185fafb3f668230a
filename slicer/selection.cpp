#include "slicer/selection.h"

#include <format>
#include <ranges>

#include "slicer/preprocessor/file.h"

namespace mlwrap::slicer {
namespace {

// A directive with no effect, except that GCC sees no guard around it or across it.
constexpr std::string_view kIdleDirective = "#undef __mlwrap_nothing";

// Writes one visit's page, piece by piece.
struct Pen {
  std::string text;
  uint32_t line = 1;
  // In the file.
  uint32_t offset = 0;

  void write(std::string_view lines) {
    text += lines;
    line += std::ranges::count(lines, '\n');
  }
  void go_to(uint32_t target) {
    text.append(target - line, '\n');
    line = target;
  }
};

}  // namespace

Selection::Selection(const Unit& unit, const Names& names, const Bindings& bindings,
                     bool whole_types)
    : unit_(unit),
      names_(names),
      bindings_(bindings),
      whole_types_(whole_types),
      kept_(unit.passages.size()),
      pulled_(names.size()),
      pointed_to_(names.size()) {}

void Selection::add(size_t passage) {
  for (pending_.assign(1, passage); !pending_.empty();) {
    const size_t next = pending_.back();
    pending_.pop_back();
    if (kept_[next]) continue;
    kept_[next] = true;
    for (const Name tag : bindings_.reached_by(next)) pull(tag);
    if (!whole_types_ && bindings_.needs_whole_types(next)) {
      whole_types_ = true;
      for (Name tag = 0; tag < pointed_to_.size(); ++tag) {
        if (pointed_to_[tag]) pull(tag);
      }
    }
    for (const Mention& mention : unit_.passages[next].mentions.in(unit_.mentions)) {
      const bool is_tag = mention.has(Mention::kStruct | Mention::kUnion);
      if (is_tag) pointed_to_[mention.name] = true;
      if (is_tag ? whole_types_ : mention.roles != Mention::kMember) pull(mention.name);
    }
  }
}

void Selection::pull(Name name) {
  if (pulled_[name]) return;
  pulled_[name] = true;
  bindings_.for_each_declaration(name, [&](uint32_t passage) { pending_.push_back(passage); });
}

std::vector<bool> Selection::needed_macros(const std::vector<bool>& whole) const {
  std::vector<bool> needed(names_.size());
  for (const auto [visit, name] : unit_.macro_uses) {
    if (visit == MacroUse::kAlways || whole[visit]) needed[name] = true;
  }
  for (size_t i = 0; i < kept_.size(); ++i) {
    if (!kept_[i]) continue;
    for (const Name name : unit_.passages[i].macros.in(unit_.macros)) needed[name] = true;
  }
  return needed;
}

// What must remain of passages that are dropped: the tags that they introduce, and their turns of
// __COUNTER__, which GCC thereby checks too.
std::map<size_t, std::string> Selection::stand_ins() const {
  std::map<size_t, std::string> texts;
  for (Name tag = 0; tag < pointed_to_.size(); ++tag) {
    const size_t first = pointed_to_[tag] ? bindings_.introduction_of(tag) : kept_.size();
    if (first >= kept_.size() || kept_[first]) continue;
    texts[first] +=
        std::format("{} {};", bindings_.is_union(tag) ? "union" : "struct", names_[tag].text());
  }
  for (size_t i = 0; i < kept_.size(); ++i) {
    const Range counts = unit_.passages[i].counts;
    if (kept_[i] || counts.size == 0) continue;
    std::string& text = texts[i].append("__extension__ _Static_assert(");
    for (size_t turn = 1; turn < counts.size; ++turn) text += "0*__COUNTER__+";
    text += std::format("__COUNTER__=={},\"\");", counts.begin + counts.size - 1);
  }
  return texts;
}

std::vector<Page> Selection::pages(const std::vector<bool>& whole, bool all_files) const {
  using enum Piece::Kind;
  const std::vector<bool> macros = needed_macros(whole);
  const std::map<size_t, std::string> remains = stand_ins();
  std::vector<bool> read(unit_.visits.size(), true);
  const auto is_kept = [&](const Piece& piece) -> bool {
    if (piece.kind == macro) return whole[piece.visit] || macros[piece.subject];
    if (piece.kind == include) return read[piece.subject];
    return piece.kind == start || piece.kind == sequel ? kept_[piece.subject] : piece.kind != idle;
  };
  // Backwards, a file's pieces come before the #include that leads to it.
  std::vector<bool> filled = whole;
  for (const Piece& piece : std::views::reverse(unit_.pieces)) {
    if (all_files) break;
    if (piece.kind == include) read[piece.subject] = filled[piece.subject];
    if (filled[piece.visit] || piece.kind == own_directive) continue;
    filled[piece.visit] =
        is_kept(piece) || (piece.kind == start && remains.contains(piece.subject));
  }

  std::vector<Pen> pens(unit_.visits.size());
  for (const Piece& piece : unit_.pieces) {
    const bool all = whole[piece.visit];
    const bool keep = is_kept(piece);
    const auto rest = !keep && piece.kind == start ? remains.find(piece.subject) : remains.end();
    if (!keep && !all && rest == remains.end()) continue;

    const File& file = *unit_.visits[piece.visit].file;
    const std::string_view lines = file.text(piece.begin, piece.end);
    Pen& pen = pens[piece.visit];
    if (all) pen.write(file.text(pen.offset, piece.begin));
    // A directive parts a comment from the `case` after it, and a macro from a parenthesis.
    if (piece.kind == sequel && pen.line < piece.line) {
      pen.go_to(piece.line - 1);
      pen.write("#\n");
    }
    pen.go_to(piece.line);
    pen.write(keep ? lines : rest != remains.end() ? rest->second : kIdleDirective);
    if (!keep) pen.go_to(piece.line + (all ? std::ranges::count(lines, '\n') : 1));
    pen.offset = piece.end;
  }

  std::vector<Page> pages;
  for (size_t i = 0; i < pens.size(); ++i) {
    const File& file = *unit_.visits[i].file;
    if (!file.stamp.regular() || !read[i]) continue;
    std::string& text = pens[i].text;
    if (whole[i]) text += file.text().substr(pens[i].offset);
    if (whole[i] && file.guard() == nullptr) text.append(kIdleDirective).append("\n");
    pages.push_back({file.stamp, std::move(text)});
  }
  return pages;
}

}  // namespace mlwrap::slicer
