#include "slicer/slicer.h"

#include <ranges>
#include <unordered_set>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "slicer/inspection.h"
#include "slicer/reader.h"
#include "slicer/selection.h"

namespace mlwrap::slicer {
namespace {

constexpr size_t kMostChangesShown = 3;
// Room for a unit of the kernel.
constexpr size_t kUsualPassages = 20'000;
// Longer ones are taken to name every file.
constexpr size_t kLongestSearchedMessages = 100'000;

Dialect dialect_of(std::string_view predefined) {
  const auto value = [&](const std::string& name) {
    const size_t at = predefined.find("#define " + name + " ");
    return at == std::string_view::npos ? "" : words_of(predefined.substr(at, name.size() + 20))[2];
  };
  const std::string_view version = value("__STDC_VERSION__");
  const Dialect dialect{.strict = !value("__STRICT_ANSI__").empty(),
                        .c99 = version >= "199901L",
                        .c23 = version > "201710L",
                        .unsigned_char = !value("__CHAR_UNSIGNED__").empty()};
  if (dialect.strict && !dialect.c99) throw Unsupported{"strict C90"};
  return dialect;
}

// GCC may escape other characters.
bool is_spelled_plainly(std::string_view name) {
  return std::ranges::all_of(name,
                             [](char c) { return c > ' ' && c <= '~' && c != '\\' && c != '"'; });
}

}  // namespace

struct Slice::Work {
  Work(Request given, const Shelf& shelf)
      : request(std::move(given)),
        dialect(dialect_of(request.facts.predefined)),
        names(dialect),
        macros(names),
        sources(request.facts, shelf, dialect),
        questions(request, shelf) {
    read();
    bindings.emplace(unit, names, request);
    vetted_passages = shelf.are_vetted(bindings->fingerprints());
    vetted_visits = shelf.are_vetted(
        {unit.visits | std::views::transform(&Visit::wording) | std::ranges::to<std::vector>()});
    needed.emplace(
        select([&](size_t i) { return request.needs_everything || bindings->is_essential(i); }));
    kept.emplace(*needed);
    for (size_t i = 0; i < unit.passages.size(); ++i) {
      if (!vetted_passages[i]) kept->add(i);
      request.describes_source |=
          needed->has(i) && (unit.passages[i].gist.traits & Gist::kTellsPlace) != 0;
    }
  }

  void read() {
    unit.passages.reserve(kUsualPassages);
    unit.pieces.reserve(4 * kUsualPassages);
    unit.macro_uses.reserve(4 * kUsualPassages);
    unit.mentions.reserve(16 * kUsualPassages);
    unit.members.reserve(2 * kUsualPassages);
    unit.macros.reserve(16 * kUsualPassages);
    Walker walker(request, names, macros, sources, questions, unit);
    Reader reader(names, macros, walker, unit);
    try {
      reader.read();
    } catch (Unsupported& trouble) {
      trouble.what = walker.position() + ": " + trouble.what;
      throw;
    }
    tokens_recalled = reader.tokens_recalled();
    request.checks_allocations |= walker.pragmas().may_add_warnings();
    request.checks_packed_members |= walker.pragmas().may_add_warnings();
  }

  // In C23, a pointer to an incomplete type may alias any other pointer.
  Selection select(const auto& wanted) const {
    Selection selection(unit, names, *bindings,
                        request.describes_source || (dialect.c23 && request.strict_aliasing));
    // A unit must have a declaration.
    bool any = false;
    for (size_t i = 0; i < unit.passages.size(); ++i) {
      if (wanted(i)) selection.add(i);
      any |= selection.has(i) && unit.passages[i].gist.token_count > 0;
    }
    for (size_t i = 0; i < unit.passages.size() && !any; ++i) {
      any = unit.passages[i].gist.token_count > 0;
      if (any) selection.add(i);
    }
    return selection;
  }

  [[nodiscard]] Hash part_of_key(const Passage& passage) const {
    Hash hash =
        mix(passage.gist.tokens, passage.gist.content, passage.system, passage.in_main_file);
    if (request.describes_source || request.needs_everything) hash = mix(hash, passage.gist.layout);
    return request.describes_source ? mix(hash, passage.place) : hash;
  }

  [[nodiscard]] auto passages_in(const Selection& selection) const {
    return std::views::iota(size_t{0}, unit.passages.size()) |
           std::views::filter([&selection](size_t i) { return selection.has(i); }) |
           std::views::transform([this](size_t i) -> const Passage& { return unit.passages[i]; });
  }

  [[nodiscard]] Sizes size_of(auto&& passages) const {
    Sizes sizes;
    for (const Passage& passage : passages)
      sizes = {sizes.passages + 1, sizes.tokens + passage.gist.token_count};
    return sizes;
  }

  // For each visit, and then for each passage.
  [[nodiscard]] std::pair<std::vector<bool>, std::vector<bool>> named_in(
      std::string_view messages) const {
    std::vector<bool> visits(unit.visits.size());
    std::vector<bool> passages(unit.passages.size());
    if (messages.empty()) return {visits, passages};
    for (size_t i = 0; i < visits.size(); ++i) {
      const std::string_view name = name_of(unit.visits[i].path);
      visits[i] = unit.visits[i].nameless || !is_spelled_plainly(name) ||
                  messages.size() > kLongestSearchedMessages || contains(messages, name);
    }
    for (const Piece& piece : unit.pieces) {
      if (piece.kind <= Piece::Kind::sequel && visits[piece.visit]) passages[piece.subject] = true;
    }
    return {visits, passages};
  }

  Request request;
  Dialect dialect;
  Names names;
  Macros macros;
  Sources sources;
  Questions questions;
  Unit unit;
  uint64_t tokens_recalled = 0;
  std::optional<Bindings> bindings;
  std::vector<bool> vetted_passages;
  std::vector<bool> vetted_visits;
  std::optional<Selection> needed;
  std::optional<Selection> kept;
};

Slice::Slice(std::unique_ptr<Work> work) : work_(std::move(work)) {}
Slice::~Slice() = default;

Result<std::unique_ptr<Slice>> Slice::find(Request request, const Shelf& shelf) {
  prefer_huge_pages();
  try {
    return std::unique_ptr<Slice>(new Slice(std::make_unique<Work>(std::move(request), shelf)));
  } catch (const Unsupported& trouble) {
    return failure(trouble.what);
  } catch (const std::bad_alloc&) {
    return failure("not enough memory");
  }
}

std::string Slice::key() const {
  std::vector<Hash> parts;
  for (const Passage& passage : work_->passages_in(*work_->needed))
    parts.push_back(work_->part_of_key(passage));
  return digest_of({reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(Hash)});
}

std::vector<uint32_t> Slice::manifest() const {
  std::vector<uint32_t> parts;
  for (const Passage& passage : work_->passages_in(*work_->needed))
    parts.push_back(work_->part_of_key(passage) >> 36);
  return parts;
}

std::string Slice::changes_since(const std::vector<uint32_t>& manifest) const {
  const std::unordered_set<uint32_t> known(manifest.begin(), manifest.end());
  std::string text;
  size_t changes = 0;
  size_t index = 0;
  const std::vector<uint32_t> now = this->manifest();
  for (const Passage& passage : work_->passages_in(*work_->needed)) {
    if (known.contains(now[index++]) || ++changes > kMostChangesShown) continue;
    text += (text.empty() ? "" : "; ") + describe(passage, work_->unit, work_->names);
  }
  if (changes > kMostChangesShown)
    text += "; and " + std::to_string(changes - kMostChangesShown) + " more";
  return changes == 0 && now != manifest ? "one is gone, or has moved" : text;
}

std::vector<Page> Slice::pages_to_compile() const {
  if (compiled_size().passages == whole_size().passages &&
      !std::ranges::contains(work_->vetted_visits | std::views::drop(2), true))
    return {};
  std::vector<bool> whole = work_->vetted_visits;
  whole.flip();
  return work_->kept->pages(whole, work_->request.lists_files);
}

std::vector<Page> Slice::pages_to_vet(std::string_view messages) const {
  if (newly_vetted(messages).empty()) return {};
  auto [whole, named] = work_->named_in(messages);
  for (size_t i = 0; i < whole.size(); ++i) whole[i] = !whole[i] && !work_->vetted_visits[i];
  const auto wanted = [&](size_t i) {
    return (work_->unit.passages[i].gist.traits & Gist::kHasPragma) != 0 ||
           (!named[i] && !work_->vetted_passages[i]);
  };
  return work_->select(wanted).pages(whole, false);
}

std::vector<Hash> Slice::newly_vetted(std::string_view messages) const {
  const auto [visits, passages] = work_->named_in(messages);
  std::vector<Hash> fingerprints;
  for (size_t i = 0; i < visits.size(); ++i) {
    if (!visits[i] && !work_->vetted_visits[i])
      fingerprints.push_back(work_->unit.visits[i].wording);
  }
  for (size_t i = 0; i < passages.size(); ++i) {
    if (!passages[i] && !work_->vetted_passages[i])
      fingerprints.push_back(work_->bindings->fingerprints()[i]);
  }
  return fingerprints;
}

Hash Slice::fingerprint_of_named_files(std::string_view messages) const {
  const auto [visits, passages] = work_->named_in(messages);
  Hash sum = 0;
  for (size_t i = 0; i < visits.size(); ++i) {
    if (visits[i]) sum = mix(sum, work_->unit.visits[i].wording, work_->unit.visits[i].arrival);
  }
  for (size_t i = 0; i < passages.size(); ++i) {
    if (passages[i]) sum = mix(sum, work_->bindings->fingerprints()[i]);
  }
  return sum;
}

std::vector<Record> Slice::new_records() const {
  std::vector<Record> records = work_->sources.better_records(work_->unit, work_->names);
  records.append_range(work_->questions.new_records());
  return records;
}

const std::vector<Lookup>& Slice::lookups() const { return work_->sources.lookups(); }
const std::vector<Dependency>& Slice::dependencies() const { return work_->unit.dependencies; }
Sizes Slice::whole_size() const { return work_->size_of(work_->unit.passages); }
Sizes Slice::needed_size() const { return work_->size_of(work_->passages_in(*work_->needed)); }
Sizes Slice::compiled_size() const { return work_->size_of(work_->passages_in(*work_->kept)); }
uint64_t Slice::tokens_recalled() const { return work_->tokens_recalled; }

std::string Slice::listing() const {
  std::string text;
  for (const Passage& passage : work_->passages_in(*work_->needed)) {
    if (passage.gist.token_count > 0 || passage.gist.traits != 0)
      text += describe(passage, work_->unit, work_->names) + "\n";
  }
  return text;
}

Result<> Slice::agrees_with(const std::string& preprocessed) const {
  return compare_tokens(preprocessed, work_->unit, work_->names);
}

}  // namespace mlwrap::slicer
