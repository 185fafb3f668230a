// Cuts a file into directives and the runs of text between them. That depends on no macro, so it
// is done once for all units.
#pragma once

#include <string_view>
#include <vector>

#include "slicer/hash.h"
#include "slicer/words.h"

namespace mlwrap::slicer {

enum class Directive : uint8_t {
  text,
  define,
  undef,
  include,
  include_next,
  if_,
  ifdef,
  ifndef,
  elif,
  else_,
  endif,
  line,
  pragma,
  // #warning and #ident, which only the compiler need understand.
  passed_on,
  null,
  unsupported,
};

// Whole lines, where a comment or a backslash joins several into one. Lines with nothing but
// comments belong to the text that follows them, or to no segment.
struct Segment {
  // Of all its bytes; for directives only.
  Hash hash = 0;
  // The name is that of a macro, or a header's with its quotes or brackets. It starts at `operand`.
  Hash name_hash = 0;
  uint32_t begin = 0;
  uint32_t operand = 0;
  uint32_t end = 0;
  uint32_t line = 0;
  // For a conditional, the segment that ends its group.
  uint32_t next = 0;
  uint16_t name_size = 0;
  Directive kind = Directive::text;
  uint8_t unused = 0;
};

// The text must end in a line break, with a zero byte after it. Throws Unsupported.
std::vector<Segment> outline(std::string_view text, const Dialect& dialect);

}  // namespace mlwrap::slicer
