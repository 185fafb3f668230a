// Files that a compiler is shown in place of those on disk: on a worker, all that the caller's
// preprocessor has asked for; with precompiled includes, the source without them.
#pragma once

#include "cache/trace.h"
#include "slicer/overlay.h"

namespace mlwrap {

struct Mirror {
  struct File {
    bool folder = false;
    // `#pragma once` compares them.
    int64_t modified_ns = 0;
    // GCC measures indentation by it, even for a slice. Empty if that is the only page.
    std::string text{};
    // For a slice, what each reading gets.
    std::vector<std::string> pages{};

    static auto fields(auto& self) {
      return std::tie(self.folder, self.modified_ns, self.text, self.pages);
    }
  };

  struct Path {
    static constexpr uint32_t kAbsent = UINT32_MAX;
    std::string name;
    uint32_t file = kAbsent;
    std::string real{};

    static auto fields(auto& self) { return std::tie(self.name, self.file, self.real); }
  };

  std::vector<File> files;
  std::vector<Path> paths;

  // `events` are those of a run that read these pages, or with none, the files themselves.
  static Result<Mirror> of(const std::vector<cache::Event>& events,
                           const std::vector<slicer::Page>& pages);

  // Writes it into a new folder, and makes the command see it. Gives the pages for the overlay.
  Result<std::vector<slicer::Page>> set_up(const std::string& folder, Command& command) const;

  static auto fields(auto& self) { return std::tie(self.files, self.paths); }
};

}  // namespace mlwrap
