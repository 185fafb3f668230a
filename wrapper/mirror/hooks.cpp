// Preloaded into a worker's compiler, so that it finds the caller's files under the caller's paths.
// Any other path means the worker's own file, which the tracer then reports.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "base/hook.h"

#include "wrapper/mirror/format.h"

namespace {

using namespace mlwrap;
using Path = std::array<char, PATH_MAX>;

constinit const char* folder = nullptr;
constinit std::span<const MirrorRow> rows;

[[gnu::constructor]] void start() {
  folder = getenv(kMirrorVariable);
  // The assembler must not see it: a header there may be only a slice.
  if (folder == nullptr || std::string_view(program_invocation_short_name).ends_with("as")) return;
  Path path;
  snprintf(path.data(), path.size(), "%s/%s", folder, kMirrorIndex);
  const int index = static_cast<int>(syscall(SYS_openat, AT_FDCWD, path.data(), O_RDONLY));
  const size_t size = lseek(index, 0, SEEK_END);
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, index, 0);
  if (bytes != MAP_FAILED) rows = {static_cast<const MirrorRow*>(bytes), size / sizeof(MirrorRow)};
  syscall(SYS_close, index);
}

// Null if the mirror knows nothing of the path.
const char* in_mirror(const char* path, uint32_t MirrorRow::* number, Path& room) {
  const auto found = std::ranges::equal_range(rows, hash_of_path(path), {}, &MirrorRow::hash);
  if (found.empty()) return nullptr;
  snprintf(room.data(), room.size(), "%s/%u", folder, found.front().*number);
  return room.data();
}

const char* mirrored(const char* path) {
  static Path room;
  const char* other = in_mirror(path, &MirrorRow::file, room);
  return other != nullptr ? other : path;
}

// As `realpath`, with `real` for the paths that the mirror lacks.
char* resolve(const char* path, char* out, auto real) {
  Path room;
  const char* link = in_mirror(path, &MirrorRow::real_path, room);
  if (link == nullptr) return real();
  Path target{};
  if (syscall(SYS_readlinkat, AT_FDCWD, link, target.data(), target.size() - 1) < 0) return nullptr;
  return out != nullptr ? static_cast<char*>(memcpy(out, target.data(), strlen(target.data()) + 1))
                        : strdup(target.data());
}

}  // namespace

#define PASS_ON(Type, name, parameters, arguments) \
  HOOK(Type, name, parameters) {                   \
    REAL(name);                                    \
    return real arguments;                         \
  }
#define RESOLVE(name, parameters, arguments, out)              \
  HOOK(char*, name, parameters) {                              \
    REAL(name);                                                \
    return resolve(path, out, [&] { return real arguments; }); \
  }

// clang-format off
using Text = const char*;
#define FILE_HOOKS(W)                                                                            \
  HOOK(int, open##W, (Text path, int flags, ...)) {                                              \
    REAL(open##W);                                                                               \
    MODE_AFTER_FLAGS;                                                                            \
    return real(mirrored(path), flags, mode);                                                    \
  }                                                                                              \
  PASS_ON(int, __open##W##_2, (Text path, int flags), (mirrored(path), flags))                   \
  PASS_ON(FILE*, fopen##W, (Text path, Text mode), (mirrored(path), mode))                       \
  PASS_ON(int, stat##W, (Text path, void* out), (mirrored(path), out))                           \
  PASS_ON(int, __xstat##W, (int version, Text path, void* out), (version, mirrored(path), out))
FILE_HOOKS()
FILE_HOOKS(64)


PASS_ON(int, access, (Text path, int mode), (mirrored(path), mode))
RESOLVE(realpath, (Text path, char* out), (path, out), out)
RESOLVE(__realpath_chk, (Text path, char* out, size_t size), (path, out, size), out)
RESOLVE(canonicalize_file_name, (Text path), (path), nullptr)
// clang-format on
