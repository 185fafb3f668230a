// The C library's ways to reach files, the environment and the clock. Each calls the real function
// and tells the recorder.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "base/hook.h"
#include "cache/tracer/recorder.h"

namespace {

using mlwrap::cache::Act;
using mlwrap::cache::tracer::note;
using mlwrap::cache::tracer::note_open;
using mlwrap::cache::tracer::note_path;
using mlwrap::cache::tracer::note_probe;

int flags_of(const char* mode) {
  if (mode[0] == 'a') return O_WRONLY | O_APPEND;
  return mode[0] == 'w' || strchr(mode, '+') != nullptr ? O_WRONLY : O_RDONLY;
}

int descriptor_of(FILE* file) { return file != nullptr ? fileno(file) : -1; }

// A failure is noted as the process saw it, since the file may have appeared since.
void note_answer(bool found, int folder, const char* path) {
  if (found) return note_probe(folder, path);
  note_open(folder, path, O_RDONLY, -1);
}

// Asking whether a folder can be written is how a place for temporary files is found.
void note_access(bool granted, int folder, const char* path, int mode) {
  if ((mode & W_OK) == 0) note_answer(granted, folder, path);
}

void note_real_path(const char* path, const char* real) {
  if (real != nullptr) note_probe(AT_FDCWD, path, Act::resolved);
}

void note_removal(bool removed, int folder, const char* path) {
  note_path(Act::removed, folder, path, {.mode = removed ? S_IFREG : 0U});
}

void note_search(const char* program) {
  if (strchr(program, '/') == nullptr) note(Act::searched, program);
}

}  // namespace

// `result` is in scope in the notice.
#define AFTER(Type, name, parameters, arguments, notice) \
  HOOK(Type, name, parameters) {                         \
    REAL(name);                                          \
    Type result = real arguments;                        \
    notice;                                              \
    return result;                                       \
  }
#define BEFORE(Type, name, parameters, arguments, notice) \
  HOOK(Type, name, parameters) {                          \
    REAL(name);                                           \
    notice;                                               \
    return real arguments;                                \
  }
#define OPEN(name, folder, parameters, arguments) \
  HOOK(int, name, parameters) {                   \
    REAL(name);                                   \
    MODE_AFTER_FLAGS;                             \
    const int result = real arguments;            \
    note_open(folder, path, flags, result);       \
    return result;                                \
  }

// clang-format off
using Text = const char*;
using File = FILE*;
#define WITH_64(HOOKS) HOOKS() HOOKS(64)

#define FILE_HOOKS(W)                                                                               \
  OPEN(open##W, AT_FDCWD, (Text path, int flags, ...), (path, flags, mode))                         \
  OPEN(openat##W, at, (int at, Text path, int flags, ...), (at, path, flags, mode))                 \
  AFTER(int, __open##W##_2, (Text path, int flags), (path, flags),                                  \
        note_open(AT_FDCWD, path, flags, result))                                                   \
  AFTER(int, __openat##W##_2, (int at, Text path, int flags), (at, path, flags),                    \
        note_open(at, path, flags, result))                                                         \
  AFTER(int, creat##W, (Text path, int mode), (path, mode),                                         \
        note_open(AT_FDCWD, path, O_WRONLY, result))                                                \
  AFTER(File, fopen##W, (Text path, Text mode), (path, mode),                                       \
        note_open(AT_FDCWD, path, flags_of(mode), descriptor_of(result)))                           \
  AFTER(File, freopen##W, (Text path, Text mode, File old), (path, mode, old),                      \
        note_open(AT_FDCWD, path, flags_of(mode), descriptor_of(result)))                           \
  AFTER(int, mkstemp##W, (char* path), (path), note_open(AT_FDCWD, path, O_WRONLY, result))         \
  AFTER(int, mkstemps##W, (char* path, int suffix), (path, suffix),                                 \
        note_path(Act::wrote, AT_FDCWD, path, {.mode = S_IFREG}))                                   \
  AFTER(int, stat##W, (Text path, void* out), (path, out), note_answer(result == 0, AT_FDCWD, path)) \
  AFTER(int, lstat##W, (Text path, void* out), (path, out), note_probe(AT_FDCWD, path))             \
  AFTER(int, fstatat##W, (int at, Text path, void* out, int flags), (at, path, out, flags),         \
        note_probe(at, path))                                                                       \
  AFTER(int, __xstat##W, (int version, Text path, void* out), (version, path, out),                 \
        note_answer(result == 0, AT_FDCWD, path))                                                   \
  AFTER(int, __lxstat##W, (int version, Text path, void* out), (version, path, out),                \
        note_probe(AT_FDCWD, path))
WITH_64(FILE_HOOKS)

AFTER(int, statx, (int at, Text path, int flags, unsigned mask, void* out), (at, path, flags, mask, out), note_probe(at, path))
AFTER(int, access, (Text path, int mode), (path, mode), note_access(result == 0, AT_FDCWD, path, mode))
AFTER(int, eaccess, (Text path, int mode), (path, mode), note_access(result == 0, AT_FDCWD, path, mode))
AFTER(int, faccessat, (int at, Text path, int mode, int flags), (at, path, mode, flags), note_access(result == 0, at, path, mode))
AFTER(char*, realpath, (Text path, char* out), (path, out), note_real_path(path, result))
AFTER(char*, __realpath_chk, (Text path, char* out, size_t size), (path, out, size), note_real_path(path, result))
AFTER(char*, canonicalize_file_name, (Text path), (path), note_real_path(path, result))
AFTER(int, rename, (Text from, Text to), (from, to), if (result == 0) note_probe(AT_FDCWD, to, Act::wrote))
AFTER(int, unlink, (Text path), (path), note_removal(result == 0, AT_FDCWD, path))
AFTER(int, unlinkat, (int at, Text path, int flags), (at, path, flags), note_removal(result == 0, at, path))
BEFORE(ssize_t, readlink, (Text path, char* out, size_t size), (path, out, size), note_path(Act::followed, AT_FDCWD, path))
BEFORE(ssize_t, readlinkat, (int at, Text path, char* out, size_t size), (at, path, out, size), note_path(Act::followed, at, path))
BEFORE(void*, opendir, (Text path), (path), note_probe(AT_FDCWD, path, Act::listed))
BEFORE(int, chdir, (Text path), (path), note(Act::strayed, path))
BEFORE(int, fchdir, (int folder), (folder), note(Act::strayed, "another working folder"))
BEFORE(int, connect, (int socket, void* address, unsigned size), (socket, address, size), note(Act::strayed, "a socket"))

BEFORE(int, execvp, (Text name, char** argv), (name, argv), note_search(name))
BEFORE(int, posix_spawnp, (int* pid, Text name, void* files, void* options, char** argv, char** env),
       (pid, name, files, options, argv, env), note_search(name))

// Compilers read the clock for their timers, and format it only for __DATE__ and its kin.
// With SOURCE_DATE_EPOCH they use gmtime instead, and that variable is an input.
BEFORE(void*, localtime, (void* time), (time), note(Act::told_time, ""))
BEFORE(void*, localtime_r, (void* time, void* out), (time, out), note(Act::told_time, ""))
BEFORE(char*, ctime, (void* time), (time), note(Act::told_time, ""))
// clang-format on

// The loader itself may call this, so it cannot look the real function up.
HOOK(char*, getenv, (Text name)) {
  note(Act::consulted, name);
  const size_t length = strlen(name);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return *entry + length + 1;
  }
  return nullptr;
}
