// libFuzzer's entry points. FUZZ_TARGET names the parser; with none, each parser's sample is
// written into a folder of that name.
#include <cstdint>

#include "base/files.h"
#include "base/text.h"
#include "tests/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks these names up.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace mlwrap;
  static const std::string name = environment_value("FUZZ_TARGET");
  for (const fuzz::Target& target : fuzz::targets()) {
    if (name == target.name) target.parse({reinterpret_cast<const char*>(bytes), size});
    if (name.empty() && make_folders(target.name))
      std::ignore = replace_file(std::string(target.name) + "/sample", target.sample());
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
