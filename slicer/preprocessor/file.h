// A source file with all the work that has been done on it, which later units take over as a
// record.
#pragma once

#include <string>

#include "base/stamp.h"
#include "slicer/names.h"
#include "slicer/preprocessor/outline.h"
#include "slicer/unit.h"

namespace mlwrap::slicer {

// A name that has a value of __COUNTER__ in it, such as `check_12`, and so differs between units.
struct Stencil {
  // The sum of those of the tokens that spell it.
  Hash weight = 0;
  Name name = 0;
  // Which of the passage's values it has, and where its digits stand.
  uint16_t turn = 0;
  uint8_t begin = 0;
  uint8_t end = 0;
};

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
  // Of __COUNTER__.
  uint32_t turns = 0;
  Range consulted;
  Range mentions;
  Range members;
  Range stencils;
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
  std::span<const Stencil> stencils;

  static auto fields(auto& self) {
    return std::tie(self.text, self.segments, self.memos, self.names, self.spellings,
                    self.consulted, self.mentions, self.members, self.stencils);
  }
};

struct File {
  // Outlines the text. Throws Unsupported.
  File(const Stamp& stamp, std::string bytes, const Dialect& dialect);
  File(const Stamp& stamp, std::string_view record);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] std::string_view text() const {
    return {contents.text.data(), contents.text.size() - 1};
  }
  [[nodiscard]] std::string_view text(size_t begin, size_t end) const {
    return {contents.text.data() + begin, end - begin};
  }
  // The #ifndef that holds all of the file, if there is one.
  [[nodiscard]] const Segment* guard() const;
  // Gives each of the record's names its number in the unit. Does nothing the second time.
  void number_names(Names& names);

  // Empty unless it would save later units more than the present record does.
  [[nodiscard]] std::string better_record(const Unit& unit, const Names& names) const;

  Stamp stamp;
  Hash hash = 0;
  Contents contents;
  // What this unit had to read itself. Their other ranges point into the unit.
  std::vector<Memo> new_memos;
  std::vector<Stencil> new_stencils;
  // How often they have started again further up in the file.
  size_t new_rounds = 0;
  // By their numbers in the record.
  std::vector<Name> numbers;
  bool once = false;
  uint32_t visits = 0;

 private:
  std::string own_text_;
  std::vector<Segment> own_segments_;
};

}  // namespace mlwrap::slicer
