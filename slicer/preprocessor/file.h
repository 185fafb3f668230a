// A source file with all the work that has been done on it, which later units take over as a record.
#pragma once

#include <string>

#include "base/stamp.h"
#include "slicer/names.h"
#include "slicer/preprocessor/outline.h"
#include "slicer/unit.h"

namespace mlwrap::slicer {

// A passage as an earlier unit read it. It reads the same again if the names that it consulted are
// in the same state.
struct Memo {
  Gist gist;
  Hash consulted_state = 0;
  // Where the text before it ended, and where it begins and ends.
  uint32_t from = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t line = 0;
  uint32_t end_line = 0;
  uint32_t unused = 0;
  Range consulted;
  Range mentions;
  Range members;
};

struct RecordedName {
  Hash hash = 0;
  uint32_t offset = 0;
  uint32_t size : 31 = 0;
  uint32_t is_tag : 1 = 0;
};

// Views of a record. Its names are numbered from one, by their place in it.
struct Contents {
  // Ends in a line break, and a zero byte follows.
  std::span<const char> text;
  std::span<const Segment> segments;
  // Sorted by `from`.
  std::span<const Memo> memos;
  std::span<const RecordedName> names;
  std::span<const char> spellings;
  std::span<const Name> consulted;
  std::span<const Mention> mentions;
  std::span<const Member> members;

  static auto fields(auto& self) {
    return std::tie(self.text, self.segments, self.memos, self.names, self.spellings,
                    self.consulted, self.mentions, self.members);
  }
};

struct File {
  // Outlines the text. Throws Unsupported.
  File(const Stamp& stamp, std::string bytes, const Dialect& dialect);
  File(const Stamp& stamp, std::string_view record);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] std::string_view text() const { return {contents.text.data(), contents.text.size() - 1}; }
  [[nodiscard]] std::string_view text(size_t begin, size_t end) const {
    return {contents.text.data() + begin, end - begin};
  }
  // The #ifndef that holds all of the file, if there is one.
  [[nodiscard]] const Segment* guard() const;
  // The unit's number for one of the record's names.
  Name name(Name recorded, Names& names) {
    if (numbers_[recorded] == 0 && recorded != 0) look_up(recorded, names);
    return numbers_[recorded];
  }

  // Empty unless it would save later units more than the present record does.
  [[nodiscard]] std::string better_record(const Unit& unit, const Names& names) const;

  Stamp stamp;
  Hash hash = 0;
  Contents contents;
  // What this unit had to read itself. Their ranges point into the unit.
  std::vector<Memo> new_memos;
  bool once = false;
  uint32_t visits = 0;

 private:
  void look_up(Name recorded, Names& names);

  std::string own_text_;
  std::vector<Segment> own_segments_;
  std::vector<Name> numbers_;
};

}  // namespace mlwrap::slicer
