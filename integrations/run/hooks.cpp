// Preloaded into the processes of a build under `mlwrap run`. Where one starts a compiler, it
// starts mlwrap with that command instead. So the build records, and later finds, its own compiler.
#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "base/hook.h"
#include "integrations/run/programs.h"

namespace {

using namespace mlwrap::interception;
using Words = char* const*;

// The copies are made on the stack, so a longer command is left alone.
constexpr size_t kMostWords = 8192;
constexpr std::string_view kPreload = "LD_PRELOAD=";

struct Surroundings {
  decltype(&execve) exec_at = nullptr;
  decltype(&execvpe) exec_named = nullptr;
  decltype(&posix_spawn) spawn_at = nullptr;
  decltype(&posix_spawnp) spawn_named = nullptr;
  std::string_view library;
  Path wrapper{};
};

// Another library's constructor may start a program before ours has run.
const Surroundings& surroundings() {
  static constinit Surroundings found;
  if (found.exec_at != nullptr) return found;
  Dl_info self{};
  dladdr(&found, &self);
  found.library = self.dli_fname;
  snprintf(found.wrapper.data(), found.wrapper.size(), "%.*s/../../bin/mlwrap",
           static_cast<int>(found.library.rfind('/')), self.dli_fname);
  const auto look_up = []<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
  };
  look_up(found.spawn_at, "posix_spawn");
  look_up(found.spawn_named, "posix_spawnp");
  look_up(found.exec_named, "execvpe");
  look_up(found.exec_at, "execve");
  return found;
}

[[gnu::constructor]] void start() { surroundings(); }

size_t length_of(Words words) {
  size_t count = 0;
  while (words != nullptr && words[count] != nullptr) ++count;
  return count;
}

// `go` takes a program, its arguments and its environment.
template <class Go>
int launch(const char* program, bool search, Words arguments, Words environment, Go go) {
  const size_t words = length_of(arguments);
  const size_t variables = length_of(environment);
  Path found;
  const Treatment treatment = words == 0 || words + variables > kMostWords
                                  ? Treatment::follow
                                  : treatment_for(program, search, found);
  if (treatment == Treatment::follow) return go(program, arguments, environment);

  const std::string_view library = surroundings().library;
  auto** cleaned = static_cast<char**>(alloca((variables + 1) * sizeof(char*)));
  char** next = cleaned;
  Path others;
  others[0] = '\0';
  for (size_t i = 0; i < variables; ++i) {
    const std::string_view entry = environment[i];
    const size_t at = entry.starts_with(kPreload) && entry.size() < others.size()
                          ? entry.find(library)
                          : std::string_view::npos;
    if (at == std::string_view::npos) {
      *next++ = environment[i];
      continue;
    }
    const int kept = static_cast<int>(entry[at - 1] == ':' ? at - 1 : at);
    snprintf(others.data(), others.size(), "%.*s%s", kept, environment[i],
             environment[i] + at + library.size());
    if (others.data() != kPreload) *next++ = others.data();
  }
  *next = nullptr;
  // A build that has dropped the library has dropped mlwrap's settings too. And a compiler that is
  // told another name than its own may act on that.
  if (treatment == Treatment::leave || others[0] == '\0' ||
      strcmp(basename(arguments[0]), basename(program)) != 0 ||
      access(surroundings().wrapper.data(), X_OK) != 0) {
    return go(program, arguments, cleaned);
  }

  auto** wrapped = static_cast<const char**>(alloca((words + 2) * sizeof(char*)));
  wrapped[0] = "mlwrap";
  std::copy_n(arguments, words + 1, wrapped + 1);
  wrapped[1] = found.data();
  return go(surroundings().wrapper.data(), const_cast<Words>(wrapped), cleaned);
}

}  // namespace

#define SPAWN_HOOK(name, real, search)                                                           \
  HOOK(int, name,                                                                                \
       (pid_t * child, const char* program, const posix_spawn_file_actions_t* actions,           \
        const posix_spawnattr_t* options, Words arguments, Words environment)) {                 \
    return launch(program, search, arguments, environment, [&](const char* path, auto... rest) { \
      return surroundings().real(child, path, actions, options, rest...);                        \
    });                                                                                          \
  }

SPAWN_HOOK(posix_spawn, spawn_at, false)
SPAWN_HOOK(posix_spawnp, spawn_named, true)

HOOK(int, execve, (const char* program, Words arguments, Words environment)) {
  return launch(program, false, arguments, environment, surroundings().exec_at);
}
HOOK(int, execvpe, (const char* program, Words arguments, Words environment)) {
  return launch(program, true, arguments, environment, surroundings().exec_named);
}
HOOK(int, execv, (const char* program, Words arguments)) {
  return hook_execve(program, arguments, environ);
}
HOOK(int, execvp, (const char* program, Words arguments)) {
  return hook_execvpe(program, arguments, environ);
}
