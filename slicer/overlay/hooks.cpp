// Preloaded into the compiler, so that its preprocessor reads the overlay's pages in place of the
// files. The preprocessor alone asks `fstat` and then `read`; what quotes lines in messages, or
// measures indentation, goes through the C library's streams and sees the real files.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <span>

#include "base/hook.h"
#include "slicer/overlay/format.h"

namespace {

using namespace mlwrap;
using namespace mlwrap::slicer;

// A regular file that has been asked about.
struct Reading {
  bool open = false;
  OverlayFile* file = nullptr;
  const OverlayPage* page = nullptr;
  uint64_t position = 0;
};

constinit OverlayHeader* overlay = nullptr;
constinit std::array<Reading, 1024> readings{};

std::span<OverlayFile> files() {
  return {reinterpret_cast<OverlayFile*>(overlay + 1), overlay->files};
}

Reading* reading_of(int descriptor) {
  if (overlay == nullptr || descriptor < 0) return nullptr;
  if (static_cast<size_t>(descriptor) < readings.size()) return &readings[descriptor];
  ++overlay->surprises;
  return nullptr;
}

[[gnu::constructor]] void start() {
  // Not through `getenv`, which the tracer would take for an input.
  const size_t length = strlen(kOverlayVariable);
  char** entry = environ;
  while (*entry != nullptr &&
         (strncmp(*entry, kOverlayVariable, length) != 0 || (*entry)[length] != '='))
    ++entry;
  if (*entry == nullptr || strcmp(program_invocation_short_name, "cc1") != 0) return;
  const int memory = static_cast<int>(strtol(*entry + length + 1, nullptr, 10));
  OverlayHeader header{.magic = 0};
  if (pread(memory, &header, sizeof header, 0) < 0 || header.magic != OverlayHeader::kMagic) return;
  void* bytes = mmap(nullptr, lseek(memory, 0, SEEK_END), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_POPULATE, memory, 0);
  if (bytes != MAP_FAILED) overlay = static_cast<OverlayHeader*>(bytes);
}

int status_of(int descriptor, struct stat* status) {
  if (syscall(SYS_fstat, descriptor, status) != 0) return -1;
  Reading* reading = S_ISREG(status->st_mode) ? reading_of(descriptor) : nullptr;
  if (reading == nullptr) return 0;
  // What has no size, as in /proc, is some library's business.
  *reading = {.open = status->st_size > 0};
  const Stamp stamp = Stamp::of(*status);
  const auto inode = [](const OverlayFile& file) { return file.stamp.inode; };
  for (OverlayFile& file : std::ranges::equal_range(files(), stamp.inode, {}, inode)) {
    if (file.stamp != stamp) continue;
    *reading = {.open = true, .file = &file};
    status->st_size = static_cast<off_t>(file.size);
    // `#pragma once` takes files with equal text and times for one.
    status->st_mtim = {&file - files().data(), 0};
  }
  return 0;
}

ssize_t read_page(Reading& reading, char* into, size_t size) {
  const auto* pages = reinterpret_cast<const OverlayPage*>(files().data() + files().size());
  if (reading.page == nullptr) reading.page = &pages[reading.file->next_page++];
  size = std::min<uint64_t>(size, reading.file->size - reading.position);
  const uint64_t done = std::min(reading.position, reading.page->size);
  const size_t copied = std::min<uint64_t>(size, reading.page->size - done);
  memcpy(into, reinterpret_cast<const char*>(overlay) + reading.page->offset + done, copied);
  memset(into + copied, '\n', size - copied);
  reading.position += size;
  return static_cast<ssize_t>(size);
}

}  // namespace

HOOK(int, fstat, (int descriptor, struct stat* status)) { return status_of(descriptor, status); }
HOOK(int, fstat64, (int descriptor, struct stat* status)) { return status_of(descriptor, status); }
HOOK(int, __fxstat, (int, int descriptor, struct stat* status)) {
  return status_of(descriptor, status);
}
HOOK(int, __fxstat64, (int, int descriptor, struct stat* status)) {
  return status_of(descriptor, status);
}

HOOK(ssize_t, read, (int descriptor, char* into, size_t size)) {
  if (Reading* reading = reading_of(descriptor); reading != nullptr && reading->open) {
    const OverlayFile* file = reading->file;
    if (file != nullptr && (reading->page != nullptr || file->next_page < file->end_page)) {
      return read_page(*reading, into, size);
    }
    ++overlay->surprises;
  }
  return syscall(SYS_read, descriptor, into, size);
}

HOOK(int, close, (int descriptor)) {
  if (Reading* reading = reading_of(descriptor)) *reading = {};
  return static_cast<int>(syscall(SYS_close, descriptor));
}
