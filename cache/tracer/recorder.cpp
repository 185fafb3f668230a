#include "cache/tracer/recorder.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>

namespace mlwrap::cache::tracer {
namespace {

// Their names, less any version at the end.
constexpr std::array<std::string_view, 9> kInterpreters{"sh",  "dash", "bash",   "busybox", "ksh",
                                                        "zsh", "perl", "python", "ruby"};

// A copy of the descriptor keeps the file, whatever becomes of its name.
struct Output {
  int descriptor = -1;
  const char* path = nullptr;
};

struct Process {
  TraceHeader* log = nullptr;
  size_t capacity = 0;
  bool interpreter = false;
  bool front_end = false;
  int64_t started_ns = 0;
  size_t libraries_at_start = 0;
  std::array<Output, 8> outputs{};
  size_t output_count = 0;
};

Process& self() {
  static constinit Process process;
  return process;
}

struct KeepErrno {
  int saved = errno;
  KeepErrno() = default;
  KeepErrno(const KeepErrno&) = delete;
  KeepErrno& operator=(const KeepErrno&) = delete;
  ~KeepErrno() { errno = saved; }
};

// Straight from the kernel, since the C library's functions are ours. No type if it is absent.
Stamp stamp_at(int folder, const char* path) {
  struct stat status{};
  const int flags = path[0] == '\0' ? AT_EMPTY_PATH : 0;
  return syscall(SYS_newfstatat, folder, path, &status, flags) == 0 ? Stamp::of(status) : Stamp{};
}

void note_contents(Act act, const char* path, const Stamp& stamp) {
  const bool unsettled = (stamp.regular() || act == Act::listed) && !stamp.settles_soon();
  note(unsettled && stamp.regular() ? Act::unsettled : act, path, stamp);
}

// Returns how many libraries there are. Those that came late may have been replaced since.
size_t note_libraries(size_t known) {
  std::array<size_t, 2> seen_and_known{0, known};
  const auto visit = [](dl_phdr_info* library, size_t, void* data) {
    auto& [seen, known] = *static_cast<std::array<size_t, 2>*>(data);
    if (seen++ < known || strchr(library->dlpi_name, '/') == nullptr) return 0;
    const Stamp stamp = stamp_at(AT_FDCWD, library->dlpi_name);
    const bool replaced = known > 0 && stamp.changed_ns > self().started_ns;
    note_contents(replaced ? Act::unsettled : Act::loaded, library->dlpi_name, stamp);
    return 0;
  };
  dl_iterate_phdr(visit, &seen_and_known);
  return seen_and_known[0];
}

bool is_interpreter() {
  std::array<char, PATH_MAX> buffer{};
  if (readlink("/proc/self/exe", buffer.data(), buffer.size() - 1) < 0) return false;
  const char* slash = strrchr(buffer.data(), '/');
  std::string_view name = slash != nullptr ? slash + 1 : "";
  name.remove_suffix(name.size() - (name.find_last_not_of("0123456789.") + 1));
  return std::ranges::find(kInterpreters, name) != kInterpreters.end();
}

[[gnu::constructor]] void start() {
  const KeepErrno keep;
  const char* number = getenv(kTraceVariable);
  if (number == nullptr) return;
  const int memory = static_cast<int>(strtol(number, nullptr, 10));
  // A script may have closed it, and another file may have the number by now.
  TraceHeader header{.magic = 0};
  if (pread(memory, &header, sizeof header, 0) < 0 || header.magic != TraceHeader::kMagic) return;
  const size_t capacity = stamp_at(memory, "").size;
  void* log = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
  if (log == MAP_FAILED) return;
  self() = {static_cast<TraceHeader*>(log), capacity, is_interpreter(),
            is_front_end(program_invocation_short_name), file_clock_ns()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives an address.
  const auto* program = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  // For a script, that is its path, and the interpreter is about to read it.
  if (!self().interpreter) note_contents(Act::read, program, stamp_at(AT_FDCWD, "/proc/self/exe"));
  self().libraries_at_start = note_libraries(0);
}

[[gnu::destructor]] void finish() {
  if (self().log == nullptr) return;
  note_libraries(self().libraries_at_start);
  fflush(nullptr);  // GCC leaves some files open, and they would grow only after this.
  for (const Output& output : std::span(self().outputs).first(self().output_count)) {
    note(Act::finished, output.path, stamp_at(output.descriptor, ""));
  }
}

// An interpreter may close or reuse any descriptor.
void hold_output(const char* path, int descriptor) {
  constexpr int kLowestNumber = 50;
  Process& process = self();
  if (process.interpreter || process.output_count == process.outputs.size()) return;
  const Output output{fcntl(descriptor, F_DUPFD_CLOEXEC, kLowestNumber), strdup(path)};
  if (output.descriptor >= 0 && output.path != nullptr)
    process.outputs[process.output_count++] = output;
}

bool follows(int folder, const char* path) {
  if (self().log == nullptr || path == nullptr || path[0] == '\0') return false;
  if (folder == AT_FDCWD || path[0] == '/') return true;
  note(Act::strayed, path);
  return false;
}

}  // namespace

void note(Act act, const char* name, const Stamp& stamp) {
  TraceHeader* log = self().log;
  if (log == nullptr) return;
  const TraceEvent event{stamp, static_cast<uint32_t>(strlen(name)), act, self().front_end};
  const uint64_t at = std::atomic_ref(log->end).fetch_add(event.total_bytes());
  if (at + event.total_bytes() > self().capacity) return;
  char* place = reinterpret_cast<char*>(log) + at;
  memcpy(place, &event, sizeof event);
  memcpy(place + sizeof event, name, event.name_bytes);
}

void note_open(int folder, const char* path, int flags, int descriptor) {
  if (!follows(folder, path)) return;
  const KeepErrno keep;
  if (descriptor < 0) return note(Act::missed, path);
  const Stamp stamp = stamp_at(descriptor, "");
  if ((flags & O_ACCMODE) == O_RDONLY) {
    if (stamp.folder()) return note(Act::found, path, stamp);
    return note_contents(self().interpreter ? Act::interpreted : Act::read, path, stamp);
  }
  // What a script appends to is its log, which no build waits for.
  if ((flags & O_APPEND) != 0 && self().interpreter) return;
  note((flags & O_APPEND) != 0 ? Act::strayed : Act::wrote, path, stamp);
  if (stamp.regular()) hold_output(path, descriptor);
}

void note_path(Act act, int folder, const char* path, const Stamp& stamp) {
  if (follows(folder, path)) note(act, path, stamp);
}

void note_probe(int folder, const char* path, Act act) {
  if (!follows(folder, path)) return;
  const KeepErrno keep;
  const Stamp stamp = stamp_at(folder, path);
  if (stamp.mode == 0) return note(Act::missed, path);
  if (act == Act::found) return note(Act::found, path, stamp);
  note_contents(act, path, stamp);
}

}  // namespace mlwrap::cache::tracer
