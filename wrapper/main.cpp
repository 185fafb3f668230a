#include "base/files.h"
#include "wrapper/commands/cli.h"
#include "wrapper/pipeline.h"

int main(int argc, char** argv) {
  using namespace mlwrap;
  keep_heap();
  Arguments words(argv, argv + argc);
  if (words.empty()) return 2;
  // Under any other name than its own, mlwrap is a link that stands in for that compiler.
  if (name_of(words[0]).starts_with("mlwrap")) {
    if (words.size() == 1 || is_command(words[1])) return run_command(argc, argv);
    words.erase(words.begin());
  }
  wrap_compiler(std::move(words));
}
