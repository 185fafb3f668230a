// Numbers every spelling of a unit, so that tokens are small and compare at once.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "slicer/hash.h"
#include "slicer/words.h"

namespace mlwrap::slicer {

struct Symbol {
  Hash hash = 0;
  // Equal only if it expands alike. Zero if it is no macro.
  Hash macro_state = 0;
  const char* spelling = nullptr;
  uint32_t size = 0;
  // Its place among the macros, or zero.
  uint32_t macro = 0;
  // The last passage that asked whether it is a macro.
  uint32_t consulted_by = 0;
  Keyword keyword = Keyword::none;
  // Its expansion is being read.
  bool expanding = false;
  bool is_tag = false;

  [[nodiscard]] std::string_view text() const { return {spelling, size}; }
};

// References to symbols stay valid.
class Names {
 public:
  explicit Names(const Dialect& dialect);

  // The text must outlive this.
  Name intern(std::string_view text) { return intern(text, hash_of(text)); }
  Name intern(std::string_view text, Hash hash, bool is_tag = false) {
    for (size_t slot = hash;; ++slot) {
      const auto [name, check] = slots_[slot & (slots_.size() - 1)];
      if (name == 0) return add(text, hash, is_tag);
      if (check == hash >> 32 && symbols_[name].hash == hash) return name;
    }
  }
  Name intern_copy(std::string_view text);
  // Says that it will soon be interned, which saves a wait for memory.
  void expect(Hash hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
  // Tags of structures, unions and enumerations are a name space of their own.
  Name tag_of(Name name) { return intern(symbols_[name].text(), ~symbols_[name].hash, true); }

  Symbol& operator[](Name name) { return symbols_[name]; }
  const Symbol& operator[](Name name) const { return symbols_[name]; }
  [[nodiscard]] size_t size() const { return symbols_.size(); }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }

 private:
  struct Slot {
    Name name = 0;
    // The upper half of its hash.
    uint32_t check = 0;
  };

  Name add(std::string_view text, Hash hash, bool is_tag);
  void place(Name name);

  Dialect dialect_;
  std::vector<Symbol> symbols_;
  std::vector<Slot> slots_;
  std::deque<std::string> copies_;
};

}  // namespace mlwrap::slicer
