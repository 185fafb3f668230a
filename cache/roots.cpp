#include "cache/roots.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace mlwrap::cache {
namespace {

// No path or argument can hold it. The root's number follows, in one byte.
constexpr char kMark = '\0';
constexpr size_t kFirstNumber = '0';
constexpr size_t kMostRoots = 200;

}  // namespace

Roots Roots::outermost(const std::vector<std::string>& named) {
  Roots roots;
  for (std::string folder : named) {
    while (folder.ends_with('/') || folder.ends_with("/.")) folder.pop_back();
    if (!folder.starts_with('/') || !needs_no_quoting(folder) || roots.number_of(folder)) continue;
    std::erase_if(roots.folders, [&](const std::string& root) { return lies_in(root, folder); });
    roots.folders.push_back(std::move(folder));
    if (roots.folders.size() > kMostRoots) return {};
  }
  return roots;
}

std::optional<size_t> Roots::number_of(std::string_view path) const {
  for (size_t i = 0; i < folders.size(); ++i) {
    if (lies_in(path, folders[i])) return i;
  }
  return std::nullopt;
}

std::string Roots::abstract(const std::string& path) const {
  const auto number = number_of(path);
  if (!number) return path;
  return std::string{kMark, static_cast<char>(kFirstNumber + *number)} +
         path.substr(folders[*number].size());
}

std::string Roots::concrete(const std::string& path) const {
  const size_t mark = path.find(kMark);
  if (mark == std::string::npos) return path;
  const size_t number = static_cast<unsigned char>(path[mark + 1]) - kFirstNumber;
  return std::string(path).replace(mark, 2, number < folders.size() ? folders[number] : "?");
}

bool lies_in(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool needs_no_quoting(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("/._-+@,~").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

}  // namespace mlwrap::cache
