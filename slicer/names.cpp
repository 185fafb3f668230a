#include "slicer/names.h"

#include <numeric>

#include "slicer/request.h"

namespace mlwrap::slicer {
namespace {

// Only address space is taken for them.
constexpr size_t kMostNames = size_t{1} << 21;
constexpr size_t kFirstSlots = size_t{1} << 16;

constexpr auto kCharacters = [] {
  std::array<char, kFirstWord> all{};
  std::ranges::iota(all, '\0');
  return all;
}();

bool has(const Dialect& dialect, Since since) {
  switch (since) {
    case Since::gnu:
      return !dialect.strict;
    case Since::c99:
      return dialect.c99;
    case Since::gnu_or_c23:
      return !dialect.strict || dialect.c23;
    case Since::c23:
      return dialect.c23;
    default:
      return true;
  }
}

}  // namespace

Names::Names(const Dialect& dialect) : dialect_(dialect), slots_(kFirstSlots) {
  symbols_.reserve(kMostNames);
  symbols_.emplace_back();
  for (Name code = 1; code < kFirstWord; ++code) intern({&kCharacters[code], 1});
  for (const WordRow& row : kWords) {
    symbols_[intern(row.name)].keyword = has(dialect, row.since) ? row.keyword : Keyword::none;
  }
}

Name Names::intern_copy(std::string_view text) {
  const size_t known = size();
  const Name name = intern(text);
  if (name >= known) symbols_[name].spelling = copies_.emplace_back(text).data();
  return name;
}

Name Names::add(std::string_view text, Hash hash, bool is_tag) {
  if (size() == kMostNames) throw Unsupported{"too many names"};
  const Name name = size();
  symbols_.push_back({.hash = hash,
                      .spelling = text.data(),
                      .size = static_cast<uint32_t>(text.size()),
                      .is_tag = is_tag});
  if (size() * 2 > slots_.size()) {
    slots_.assign(slots_.size() * 4, {});
    for (Name old = 1; old < name; ++old) place(old);
  }
  place(name);
  return name;
}

void Names::place(Name name) {
  size_t slot = symbols_[name].hash;
  while (slots_[slot & (slots_.size() - 1)].name != 0) ++slot;
  slots_[slot & (slots_.size() - 1)] = {name, static_cast<uint32_t>(symbols_[name].hash >> 32)};
}

}  // namespace mlwrap::slicer
