#include "wrapper/mirror/mirror.h"

#include <fcntl.h>

#include <map>
#include <ranges>

#include "base/files.h"
#include "base/installation.h"
#include "wrapper/mirror/format.h"

namespace mlwrap {
namespace {

using Inode = std::pair<uint64_t, uint64_t>;

Inode inode_of(const Stamp& stamp) { return {stamp.device, stamp.inode}; }

// The worker has a compiler of its own.
bool is_for_the_mirror(const cache::Event& event) {
  using enum cache::Act;
  const bool about_a_file =
      event.act == read || event.act == resolved || event.act == found || event.act == missed;
  return event.by_front_end && about_a_file && !cache::is_front_end(name_of(event.name)) &&
         !is_own_library(event.name) &&
         (event.stamp.mode == 0 || event.stamp.folder() || event.stamp.regular());
}

Result<> create(const std::string& path, const Mirror::File& file) {
  if (file.folder) return make_folders(path);
  const Descriptor made(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const timespec time{file.modified_ns / kSecondNs, file.modified_ns % kSecondNs};
  if (!made || !write_all(made.get(), file.pages.size() == 1 ? file.pages[0] : file.text) ||
      futimens(made.get(), std::array{time, time}.data()) != 0) {
    return system_failure(path);
  }
  return {};
}

}  // namespace

Result<Mirror> Mirror::of(const std::vector<cache::Event>& events,
                          const std::vector<slicer::Page>& pages) {
  std::map<Inode, std::vector<std::string>> pages_by_file;
  for (const slicer::Page& page : pages) pages_by_file[inode_of(page.file)].push_back(page.text);
  Mirror mirror;
  std::map<Inode, uint32_t> numbers;
  std::map<std::string_view, Path> paths;
  for (const cache::Event& event : events | std::views::filter(is_for_the_mirror)) {
    Path& path = paths.try_emplace(event.name, std::string(event.name)).first->second;
    if (event.stamp.mode == 0) continue;
    if (event.act == cache::Act::resolved) path.real = real_path(path.name);
    const auto [number, fresh] = numbers.try_emplace(inode_of(event.stamp), numbers.size());
    path.file = number->second;
    if (!fresh) continue;
    File& file = mirror.files.emplace_back(event.stamp.folder(), event.stamp.modified_ns, "",
                                           std::move(pages_by_file[number->first]));
    if (file.folder || file.pages.size() == 1) continue;
    auto text = read_file(path.name);
    if (!text || stamp_of(path.name) != event.stamp) return failure(path.name + " has changed");
    file.text = std::move(*text);
  }
  mirror.paths.assign_range(paths | std::views::values | std::views::as_rvalue);
  return mirror;
}

Result<std::vector<slicer::Page>> Mirror::set_up(const std::string& folder,
                                                 Command& command) const {
  if (auto made = make_folders(folder); !made) return failure(made.error());
  const auto place = [&](size_t number) { return folder + "/" + std::to_string(number); };
  std::vector<slicer::Page> pages;
  for (const auto& [number, file] : std::views::enumerate(files)) {
    if (auto made = create(place(number), file); !made) return failure(made.error());
    if (file.pages.empty()) continue;
    const Stamp stamp = stamp_of(place(number)).value_or(Stamp{});

    for (const std::string& page : file.pages) pages.push_back({stamp, page});
  }
  std::vector<MirrorRow> rows;
  for (auto link = static_cast<uint32_t>(files.size()); const Path& path : paths) {
    rows.push_back({hash_of_path(path.name), path.file, link});
    if (!path.real.empty() && symlink(path.real.c_str(), place(link).c_str()) != 0)
      return system_failure(folder);
    ++link;
  }
  std::ranges::sort(rows, {}, &MirrorRow::hash);
  command.preload(preloadable(kMirrorFile));
  command.environment.push_back(std::string(kMirrorVariable) + "=" + folder);
  return replace_file(folder + "/" + kMirrorIndex,
                      {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(MirrorRow)})
      .transform([&] { return std::move(pages); });
}

}  // namespace mlwrap
