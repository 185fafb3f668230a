#include "slicer/preprocessor/walker.h"

#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "slicer/preprocessor/condition.h"

namespace mlwrap::slicer {
namespace {

// GCC's own limit is 200.
constexpr size_t kDeepestIncludes = 190;
constexpr size_t kMostVisits = 1'000'000;

}  // namespace

Walker::Walker(const Request& request, Names& names, Macros& macros, Sources& sources,
               Questions& questions, Unit& unit)
    : request_(request),
      names_(names),
      macros_(macros),
      sources_(sources),
      unit_(unit),
      questions_(questions),
      expander_(names, macros, *this) {
  for (const BuiltinRow& row : kBuiltins) {
    if (!is_among(request.facts.builtins, row.name)) continue;
    macros.define(names.intern(row.name), mix(request.setup, hash_of(row.name)),
                  {.definition = "", .builtin = row.builtin});
  }
  macros.set_text(names.intern("__BASE_FILE__"),
                  names[names.intern_copy(request.quote_path(request.source))].text());
}

std::string Walker::position() const {
  if (frames_.empty() || frame().next_segment == 0) return request_.source;
  return std::string(unit_.visits[frame().visit].path) + ":" +
         std::to_string(frame().file->contents.segments[frame().next_segment - 1].line);
}

const Segment* Walker::next_run(bool among_arguments) {
  while (!frames_.empty() || start_next_file()) {
    Frame& current = frames_.back();
    const auto segments = current.file->contents.segments;
    const Segment* segment =
        current.next_segment < segments.size() ? &segments[current.next_segment++] : nullptr;
    if (segment != nullptr && segment->kind == Directive::text) return segment;
    if (among_arguments && (segment == nullptr || segment->kind < Directive::if_ ||
                            segment->kind > Directive::endif)) {
      throw Unsupported{"a directive among the arguments of a macro"};
    }
    if (segment != nullptr) {
      obey(*segment);
    } else {
      frames_.pop_back();
      if (!frames_.empty()) show_file_name();
    }
  }
  return nullptr;
}

bool Walker::start_next_file() {
  const auto& forced = request_.forced_includes;
  const auto must_find = [&](const std::string& name, Start start) -> Header& {
    Header* header = sources_.find(name, start);
    if (header == nullptr) throw Unsupported{name + " is missing"};
    if (header->visited || sources_.read(*header).once)
      throw Unsupported{name + " is included twice"};
    return *header;
  };
  const size_t step = files_started_++;
  if (step == 0) {
    main_ = &must_find(request_.source, {Start::kNoSearch});
    unit_.dependencies.push_back({main_->path});
    main_->visited = true;
    enter_invented(request_.facts.predefined, false);
  } else if (step == 1) {
    enter_invented(request_.command_line, true);
  } else if (step == 2) {
    if (request_.facts.preinclude.empty()) return start_next_file();
    enter(must_find(request_.facts.preinclude, {static_cast<int>(request_.facts.first_angled)}), 0);
  } else if (step - 3 < forced.size()) {
    enter(must_find(forced[step - 3], {Start::kOwnFolder, "./"}), 0);
    sources_.end_precompiled();
  } else if (step - 3 == forced.size()) {
    if (main_->file->visits > 0) throw Unsupported{"a header includes the source"};
    enter(*main_, 0);
    frames_.back().units_own = true;
  }
  return !frames_.empty();
}

void Walker::enter(Header& header, uint32_t line) {
  sources_.refuse_copies(*header.file);
  if (frames_.size() >= kDeepestIncludes || unit_.visits.size() >= kMostVisits) {
    throw Unsupported{"too many includes"};
  }
  const bool system = header.system || (!frames_.empty() && frame().system);
  if (!std::exchange(header.visited, true)) unit_.dependencies.push_back({header.path, system});
  push({.header = &header, .file = header.file, .system = system, .name = header.path},
       frames_.empty() ? 0 : mix(unit_.visits[frame().visit].arrival, frame().name_hash, line));
}

void Walker::enter_invented(std::string text, bool units_own) {
  push(
      {.file = &sources_.invent(std::move(text)), .units_own = units_own, .name = "<command-line>"},
      0);
  unit_.visits.back().nameless = true;
}

void Walker::push(Frame frame, Hash arrival) {
  frame.visit = unit_.visits.size();
  const std::string_view path = frame.name;
  frames_.push_back(frame);
  rename(path);
  ++frame.file->visits;
  unit_.visits.push_back(
      {.file = frame.file,
       .path = path,
       .wording = mix(request_.setup, frame.file->hash, frame.system, pragmas_.state()),
       .arrival = mix(arrival, this->frame().name_hash)});
}

void Walker::rename(std::string_view name) {
  const std::string path(name);
  frames_.back().name_hash = hash_of(request_.abstract_path(path));
  frames_.back().name = names_[names_.intern_copy(request_.quote_path(path))].text();
  show_file_name();
}

void Walker::show_file_name() {
  macros_.set_text(word("__FILE__"), frame().name);
  macros_.set_text(word("__FILE_NAME__"), name_of(frame().name));
}

void Walker::note(Hash fact) {
  Hash& wording = unit_.visits[frame().visit].wording;
  wording = mix(wording, fact + pragmas_.state());
}

void Walker::add_piece(const Segment& segment, Piece::Kind kind, uint32_t subject) {
  unit_.pieces.push_back({frame().visit, segment.begin, segment.end, segment.line, subject, kind});
}

void Walker::obey(const Segment& segment) {
  using enum Directive;
  switch (segment.kind) {
    case define:
    case undef:
      return change_macro(segment);
    case include:
    case include_next:
      return this->include(segment);
    case if_:
    case ifdef:
    case ifndef:
      return choose_group(&segment);
    case elif:
    case else_:
      frames_.back().next_segment = segment.next;
      return;
    case line:
      return set_line(segment);
    case pragma: {
      Hash content = 0;
      const size_t first_mention = unit_.mentions.size();
      const PragmaEffect effect =
          apply_pragma(frame().file->text(segment.operand, segment.end), content);
      if (effect == PragmaEffect::once || effect == PragmaEffect::system_header) {
        return add_piece(segment, Piece::Kind::own_directive);
      }
      return add_essential(segment, content, Range::since(first_mention, unit_.mentions));
    }
    case passed_on: {
      const std::string_view text = frame().file->text(segment.begin, segment.operand);
      if (contains(text, "ident") && frame().file->text()[segment.operand] != '"') break;
      return add_essential(segment, segment.hash, {});
    }
    case unsupported:
      break;
    default:
      return;
  }
  throw Unsupported{quoted(trimmed(frame().file->text(segment.begin, segment.end)))};
}

Name Walker::macro_name(const Segment& segment) {
  const std::string_view text =
      frame().file->text(segment.operand, segment.operand + segment.name_size);
  if (text.empty() || (text[0] >= '0' && text[0] <= '9'))
    throw Unsupported{"an unusual macro name"};
  const Name name = names_.intern(text, segment.name_hash);
  unit_.macro_uses.push_back({frame().visit, name});
  return name;
}

void Walker::change_macro(const Segment& segment) {
  const Name name = macro_name(segment);
  note(names_[name].macro_state);
  add_piece(segment, Piece::Kind::macro, name);
  if (segment.kind == Directive::undef) return macros_.undefine(name);
  macros_.define(
      name, segment.hash,
      {.definition = frame().file->text(segment.operand + segment.name_size, segment.end),
       .system = frame().system,
       .units_own = frame().units_own});
}

void Walker::choose_group(const Segment* segment) {
  using enum Directive;
  const auto segments = frame().file->contents.segments;
  for (; segment->kind != else_ && segment->kind != endif; segment = &segments[segment->next]) {
    const bool taken = segment->kind == if_ || segment->kind == elif
                           ? evaluate(*segment)
                           : (names_[macro_name(*segment)].macro != 0) == (segment->kind == ifdef);
    note(static_cast<Hash>(taken));
    if (taken) break;
  }
  frames_.back().next_segment = segment - segments.data() + 1;
}

bool Walker::evaluate(const Segment& segment) {
  const auto expect = [](const Token& token, Name wanted) {
    if (token.name != wanted) throw Unsupported{"an unusual #if"};
  };
  start_line(segment);
  condition_.clear();
  for (Token token; (token = expander_.next()).kind != Kind::end;) {
    const Builtin builtin = macros_[names_[token.name]].builtin;
    std::optional<bool> value;
    if (token.name == word("defined")) {
      const Token first = expander_.next_unexpanded();
      const Token name = first.name == '(' ? expander_.next_unexpanded() : first;
      if (first.name == '(') expect(expander_.next_unexpanded(), ')');
      if (name.kind != Kind::identifier) throw Unsupported{"an unusual #if"};
      value = expander_.consult(name.name).macro != 0;
    } else if (builtin == Builtin::has_include || builtin == Builtin::has_include_next) {
      expect(expander_.next(), '(');
      value =
          search(header_name(expander_.next()), builtin == Builtin::has_include_next) != nullptr;
      expect(expander_.next(), ')');
      note(static_cast<Hash>(*value));
    }
    condition_.push_back(value ? Token{.name = *value ? Name{'1'} : Name{'0'}, .kind = Kind::number}
                               : token);
  }
  end_line(frame().visit);
  return holds(condition_, names_);
}

// With its quotes or brackets. Between brackets, macros are expanded only if a macro led there.
std::string Walker::header_name(Token first) {
  std::string spelled(names_[first.name].text());
  if (spelled.starts_with('"') && !contains(spelled, "\\")) return spelled;
  if (first.name != '<') throw Unsupported{"an unusual header name"};
  const bool from_macro = expander_.is_expanding();
  for (Token token; token.name != '>'; spelled += names_[token.name].text()) {
    token = from_macro ? expander_.next() : expander_.next_unexpanded();
    if (token.kind == Kind::end || token.has(Token::kAfterSpace)) {
      throw Unsupported{"an unusual header name"};
    }
  }
  return spelled;
}

Header* Walker::search(std::string_view spelled, bool next) {
  const Header& includer = *frame().header;
  Start start{static_cast<int>(request_.facts.first_angled)};
  if (next && includer.folder != Start::kNoSearch) {
    start.folder = includer.folder + 1;
  } else if (next && frames_.size() == 1 && &includer == main_) {
    throw Unsupported{"#include_next in the main file"};
  } else if (spelled[0] == '"') {
    start = {Start::kOwnFolder,
             std::string_view(includer.path).substr(0, includer.path.rfind('/') + 1),
             frame().system};
  }
  if (start.folder >= std::ssize(request_.facts.folders)) throw Unsupported{"no folder to search"};
  return sources_.find(spelled.substr(1, spelled.size() - 2), start);
}

void Walker::include(const Segment& segment) {
  std::string computed;
  std::string_view spelled =
      frame().file->text(segment.operand, segment.operand + segment.name_size);
  if (spelled.empty()) {
    start_line(segment);
    spelled = computed = header_name(expander_.next());
    if (expander_.next().kind != Kind::end) throw Unsupported{"an unusual #include"};
    end_line(MacroUse::kAlways);
  }
  Header* header = search(spelled, segment.kind == Directive::include_next);
  if (header == nullptr) throw Unsupported{std::string(spelled) + " is missing"};
  if (frames_.front().header == main_) sources_.end_precompiled();
  const File& file = sources_.read(*header);
  const Segment* guard = header->visited ? file.guard() : nullptr;
  const bool guarded =
      guard != nullptr &&
      names_[names_.intern(file.text(guard->operand, guard->operand + guard->name_size),
                           guard->name_hash)]
              .macro != 0;
  add_piece(segment, guarded || file.once ? Piece::Kind::idle : Piece::Kind::include,
            unit_.visits.size());
  if (!guarded && !file.once) enter(*header, segment.line);
}

void Walker::set_line(const Segment& segment) {
  start_line(segment);
  const auto line = parse_number<uint32_t>(names_[pull(Reach::line).name].text());
  const std::string_view name = names_[pull(Reach::line).name].text();
  const bool named = name.starts_with('"') && !contains(name, "\\");
  if (!line || (!named && !name.empty()) || pull(Reach::line).kind != Kind::end) {
    throw Unsupported{"an unusual #line"};
  }
  Frame& current = frames_.back();
  current.line_shift = *line - segment.line -
                       std::ranges::count(current.file->text(segment.begin, segment.end), '\n');
  if (named) rename(name.substr(1, name.size() - 2));
  unit_.visits[current.visit].nameless = true;

  pragmas_.note_line_directive();
  add_piece(segment, Piece::Kind::directive);
}

Hash Walker::apply_pragma(std::string_view literal) {
  if (!literal.starts_with('"')) throw Unsupported{"an unusual _Pragma"};
  std::string text;
  for (size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '\\' || literal[i + 1] == '"')) ++i;
    text += literal[i];
  }
  Hash content = 0;
  const PragmaEffect effect =
      contains(text, "/*") || text.ends_with('\\')
          ? PragmaEffect::unsupported
          : apply_pragma(names_[names_.intern_copy(text + "\n")].text(), content);
  if (effect >= PragmaEffect::once || effect == PragmaEffect::naming) {
    throw Unsupported{"_Pragma(" + quoted(text) + ")"};
  }
  return content;
}

// Some pragmas expand macros and some do not, so both readings count.
PragmaEffect Walker::apply_pragma(std::string_view text, Hash& content) {
  std::vector<Token> tokens;
  start_line(text, 0);
  for (Token token; (token = pull(Reach::line)).kind != Kind::end;) {
    tokens.push_back(token);
    content = mix(content, names_[token.name].hash);
  }
  start_line(text, 0);
  for (Token token; (token = expander_.next()).kind != Kind::end;) {
    content = mix(content, names_[token.name].hash);
  }
  if (expander_.usage().took_line) content = mix(content, unit_.visits[frame().visit].file->hash);
  end_line(MacroUse::kAlways);

  const PragmaEffect effect = pragmas_.apply(tokens, names_);
  if (effect == PragmaEffect::once) sources_.mark_once(*frame().file);
  if (effect == PragmaEffect::system_header && frame().header != main_)
    frames_.back().system = true;
  for (const Token& token : tokens) {
    if (effect == PragmaEffect::naming && token.kind == Kind::identifier) {
      unit_.mentions.push_back({token.name, Mention::kHead | Mention::kOuter});
    }
  }
  return effect;
}

void Walker::add_essential(const Segment& segment, Hash content, Range mentions) {
  add_piece(segment, Piece::Kind::start, unit_.passages.size());
  unit_.passages.push_back({.gist = {.content = content,
                                     .wording = content,
                                     .traits = Gist::kEssential | Gist::kHasPragma},
                            .mentions = mentions,
                            .members = {},
                            .macros = {},
                            .visit = frame().visit,
                            .line = segment.line,
                            .counts = {},
                            .system = frame().system});
}

void Walker::start_line(std::string_view text, uint32_t line) {
  lexer_.emplace(names_, text, line);
  expander_.start_usage(next_stamp());
  counted_ = macros_.counted();
}

void Walker::start_line(const Segment& segment) {
  start_line(frame().file->text(segment.operand, segment.end), segment.line + frame().line_shift);
}

void Walker::end_line(uint32_t user) {
  if (macros_.counted() != counted_) throw Unsupported{"__COUNTER__ in a directive"};
  note(expander_.usage().consulted_state);
  for (const Name name : expander_.usage().consulted) unit_.macro_uses.push_back({user, name});
}

Token Walker::pull(Reach /*reach*/) {
  const Token token = lexer_->next();
  return token.kind == Kind::end_of_line ? Token{} : token;
}

std::string Walker::answer(const std::string& question) {
  return questions_.answer(question, frame().file->text());
}

}  // namespace mlwrap::slicer
