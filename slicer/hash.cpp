#include "slicer/hash.h"

#include <xxhash.h>

namespace mlwrap::slicer {

Hash hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace mlwrap::slicer
