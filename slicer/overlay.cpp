#include "slicer/overlay.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/files.h"
#include "base/installation.h"

namespace mlwrap::slicer {
namespace {

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace

Overlay::Overlay(const std::vector<Page>& pages) {
  std::vector<const Page*> sorted;
  sorted.reserve(pages.size());
  for (const Page& page : pages) sorted.push_back(&page);
  std::ranges::stable_sort(
      sorted, {}, [](const Page* page) { return std::pair(page->file.inode, page->file.device); });
  std::vector<OverlayFile> files;
  for (uint32_t i = 0; const Page* page : sorted) {
    if (files.empty() || files.back().stamp != page->file)
      files.push_back({.stamp = page->file, .next_page = i});
    files.back().end_page = ++i;
    files.back().size = std::max<uint64_t>(files.back().size, page->text.size());
  }
  files_ = files.size();
  const OverlayHeader header{.files = static_cast<uint32_t>(files_)};
  std::string bytes(bytes_of<OverlayHeader>({&header, 1}));
  bytes += bytes_of<OverlayFile>(files);
  uint64_t end = bytes.size() + (pages.size() * sizeof(OverlayPage));
  for (const Page* page : sorted) {
    const OverlayPage place{end, page->text.size()};
    bytes += bytes_of<OverlayPage>({&place, 1});
    end += place.size;
  }
  bytes.reserve(end);
  for (const Page* page : sorted) bytes += page->text;
  const Descriptor memory(memfd_create("mlwrap-overlay", MFD_CLOEXEC));
  if (memory && may_grow_to(end) && write_all(memory.get(), bytes))
    memory_ = inheritable_copy(memory);
}

void Overlay::attach(Command& command) const {
  if (!memory_) return;
  command.preload(preloadable(kOverlayFile));
  command.environment.push_back(std::string(kOverlayVariable) + "=" +
                                std::to_string(memory_.get()));
}

bool Overlay::was_read_as_planned() const {
  OverlayHeader header;
  std::vector<OverlayFile> files(files_);
  const ssize_t size = files_ * sizeof(OverlayFile);
  return pread(memory_.get(), &header, sizeof header, 0) == sizeof header &&
         header.surprises == 0 && pread(memory_.get(), files.data(), size, sizeof header) == size &&
         std::ranges::all_of(
             files, [](const OverlayFile& file) { return file.next_page == file.end_page; });
}

}  // namespace mlwrap::slicer
