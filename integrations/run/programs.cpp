#include "integrations/run/programs.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include "base/compiler_names.h"

namespace mlwrap::interception {
namespace {

using Segment = ElfW(Phdr);

bool can_run(const char* path) {
  struct stat status{};
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool find_in(const char* folders, std::string_view name, Path& found) {
  for (const char* at = folders;; ++at) {
    const std::string_view folder(at, strchrnul(at, ':'));
    if (folder.size() + name.size() + 3 <= found.size()) {
      char* end = std::ranges::copy(folder, found.data()).out;
      if (folder.empty() && !name.contains('/')) *end++ = '.';
      if (end != found.data()) *end++ = '/';
      *std::ranges::copy(name, end).out = '\0';
      if (can_run(found.data())) return true;
    }
    at += folder.size();
    if (*at == '\0') return false;
  }
}

// The loader of this process, which has taken the library.
std::string_view own_loader() {
  // NOLINTBEGIN(performance-no-int-to-ptr): the kernel gives addresses.
  const std::span segments(reinterpret_cast<const Segment*>(getauxval(AT_PHDR)),
                           getauxval(AT_PHNUM));
  const auto table = std::ranges::find(segments, PT_PHDR, &Segment::p_type);
  const auto loader = std::ranges::find(segments, PT_INTERP, &Segment::p_type);
  if (table == segments.end() || loader == segments.end()) return "";
  return reinterpret_cast<const char*>(getauxval(AT_PHDR) - table->p_vaddr + loader->p_vaddr);
  // NOLINTEND(performance-no-int-to-ptr)
}

// A program of another architecture or C library complains of the library, and one with
// AddressSanitizer refuses to start. A script or a static program only passes it on.
bool is_disturbed(std::string_view file) {
  ElfW(Ehdr) header{};
  if (file.size() < sizeof header || !file.starts_with(ELFMAG)) return false;
  memcpy(&header, file.data(), sizeof header);
  if (header.e_phentsize != sizeof(Segment) || header.e_phoff > file.size() ||
      header.e_phnum > (file.size() - header.e_phoff) / sizeof(Segment)) {
    return true;
  }
  const std::span segments(reinterpret_cast<const Segment*>(&file[header.e_phoff]), header.e_phnum);
  const auto contents_of = [&](uint32_t type) {
    const auto segment = std::ranges::find(segments, type, &Segment::p_type);
    if (segment == segments.end() || segment->p_offset > file.size()) return std::string_view();
    return std::string_view(file.data() + segment->p_offset,
                            std::min<size_t>(segment->p_filesz, file.size() - segment->p_offset));
  };
  const std::string_view loader = contents_of(PT_INTERP);
  // The first segment names the libraries that it needs.
  const std::string_view start = contents_of(PT_LOAD);
  const auto names = [&](std::string_view library) {
    return memmem(start.data(), start.size(), library.data(), library.size()) != nullptr;
  };
  return !loader.empty() &&
         (!loader.starts_with(own_loader()) || names("libasan.so") || names("libclang_rt.asan"));
}

bool would_be_disturbed(const char* path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  const size_t size = lseek(file, 0, SEEK_END);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return false;
  const bool disturbed = is_disturbed({static_cast<const char*>(bytes), size});
  munmap(bytes, size);
  return disturbed;
}

}  // namespace

Treatment treatment_for(const char* program, bool search, Path& found) {
  const char* slash = strrchr(program, '/');
  const std::string_view name = slash != nullptr ? slash + 1 : program;
  const char* folders = search && slash == nullptr ? getenv("PATH") : "";
  // The caller must get the error that it would have got.
  if (!find_in(folders != nullptr ? folders : "/bin:/usr/bin", program, found))
    return Treatment::follow;
  // QEMU hands its environment to a program of another architecture.
  if (name.starts_with("mlwrap") || name.starts_with("qemu-")) return Treatment::leave;
  if (family_named(name) || std::ranges::contains(kCaches, name) ||
      std::ranges::contains(kRemoteLaunchers, name))
    return Treatment::wrap;
  return would_be_disturbed(found.data()) ? Treatment::leave : Treatment::follow;
}

}  // namespace mlwrap::interception
