// A translation unit as the slicer sees it: passages, and where their text stands.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "slicer/hash.h"
#include "slicer/words.h"

namespace mlwrap::slicer {

struct File;

struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;

  template <class T>
  static Range since(size_t begin, const std::vector<T>& pool) {
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(pool.size() - begin)};
  }
  [[nodiscard]] auto in(const auto& pool) const { return std::span(pool).subspan(begin, size); }
};

// A name that a passage holds, with all the roles that it has there.
struct Mention {
  // Outside the bodies of functions, and so part of what the passage declares.
  static constexpr uint32_t kHead = 1 << 0;
  // In an expression of the head, or anywhere in a function's definition.
  static constexpr uint32_t kOperand = 1 << 1;
  static constexpr uint32_t kBody = 1 << 2;
  // After `.` or `->`.
  static constexpr uint32_t kMember = 1 << 3;
  // A type that must be complete.
  static constexpr uint32_t kComplete = 1 << 4;
  // The type of what is declared: through a pointer or not, and not.
  static constexpr uint32_t kYielded = 1 << 5;
  static constexpr uint32_t kYieldedWhole = 1 << 6;
  // At file scope.
  static constexpr uint32_t kDeclared = 1 << 7;
  static constexpr uint32_t kDefined = 1 << 8;
  static constexpr uint32_t kTypedef = 1 << 9;
  // Was read as the name of a type, which only its binding can confirm.
  static constexpr uint32_t kTakenForType = 1 << 10;
  // Static, and GCC reports it if nothing uses it.
  static constexpr uint32_t kWatched = 1 << 11;
  // Static and inline, and GCC reports it if nothing defines it.
  static constexpr uint32_t kPromised = 1 << 12;
  // Declared `extern` inside a function, or changed by a pragma or by another name's attribute.
  static constexpr uint32_t kOuter = 1 << 13;
  // A name that is called and never seen otherwise may be declared by the call.
  static constexpr uint32_t kCalled = 1 << 14;
  static constexpr uint32_t kNotCalled = 1 << 15;
  // The keyword before a tag.
  static constexpr uint32_t kStruct = 1 << 16;
  static constexpr uint32_t kUnion = 1 << 17;
  static constexpr uint32_t kEnum = 1 << 18;

  Name name = 0;
  uint32_t roles = 0;

  [[nodiscard]] bool has(uint32_t any) const { return (roles & any) != 0; }
};

// A member of a structure or union whose type has a name. An anonymous member has the name zero.
struct Member {
  Name name = 0;
  Name type = 0;
};

// What is known of a passage without a look at any other.
struct Gist {
  // It emits something, changes the compiler's state, or is not understood.
  static constexpr uint32_t kEssential = 1 << 0;
  // An attribute of its types matters even to a pointer.
  static constexpr uint32_t kMarksTypes = 1 << 1;
  // An attribute looks at what its parameters point to.
  static constexpr uint32_t kMeasuresPointees = 1 << 2;
  // Its code tells where it stands.
  static constexpr uint32_t kTellsPlace = 1 << 3;
  static constexpr uint32_t kHasPragma = 1 << 4;
  static constexpr uint32_t kNotUnderstood = 1 << 5;
  static constexpr uint32_t kPacks = 1 << 6;
  static constexpr uint32_t kCastsToVoid = 1 << 7;

  // So that one token can be exchanged, `tokens` is a sum of each one's hash times this.
  static constexpr Hash weight(size_t position) { return mix(position, 0) | 1; }

  // Of the tokens after preprocessing, and of those outside the bodies of functions.
  Hash tokens = 0;
  Hash head = 0;
  // Of what else may decide its code: the tokens as written, and the macros that were expanded.
  Hash content = 0;
  // Of its bytes and those of its macros, which decide what GCC says about it.
  Hash wording = 0;
  // Of each token's line within it, and column.
  Hash layout = 0;
  uint32_t token_count = 0;
  uint32_t traits = 0;
};

// The fewest whole lines that hold whole declarations: usually one, or all that a macro makes.
struct Passage {
  Gist gist;
  // Of its file's name and its line.
  Hash place = 0;
  // Of the pragmas in force, and whether it is the system's or the main file's.
  Hash context = 0;
  Range mentions;
  Range members;
  Range macros;
  uint32_t visit = 0;
  uint32_t line = 0;
  // The values of __COUNTER__ that it takes.
  Range counts;
  bool system = false;
  // By a pragma.
  bool essential_here = false;
  bool packed_here = false;
  bool in_main_file = false;
};

// One reading of a file.
struct Visit {
  const File* file = nullptr;
  std::string_view path;
  // Of all that decides what GCC says about its directives and comments.
  Hash wording = 0;
  // Of the #include that led here.
  Hash arrival = 0;
  // Messages about it may not have its path: it has a #line, or is the command line.
  bool nameless = false;
};

// Lines of a file that an overlay may hold.
struct Piece {
  enum class Kind : uint8_t {
    // The subject is a passage, which starts here, or goes on after a directive.
    start,
    sequel,
    // The subject is the name that is defined or undefined.
    macro,
    // The subject is the visit that it starts.
    include,
    directive,
    // It bears on its own file alone.
    own_directive,
    // An #include that has no effect.
    idle,
  };

  uint32_t visit = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t line = 0;
  uint32_t subject = 0;
  Kind kind = Kind::directive;
};

struct MacroUse {
  // For a directive that every overlay has.
  static constexpr uint32_t kAlways = UINT32_MAX;

  uint32_t visit = 0;
  Name name = 0;
};

struct Dependency {
  std::string_view path;
  bool system = false;
};

// All lists are in the order of reading.
struct Unit {
  std::vector<Passage> passages;
  std::vector<Visit> visits;
  std::vector<Piece> pieces;
  // The macros that directives look at.
  std::vector<MacroUse> macro_uses;
  // As GCC lists them, with its repetitions.
  std::vector<Dependency> dependencies;
  // What the passages' ranges point into.
  std::vector<Mention> mentions;
  std::vector<Member> members;
  std::vector<Name> macros;
};

}  // namespace mlwrap::slicer
