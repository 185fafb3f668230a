#include "cache/loader_cache.h"

#include <cstring>
#include <map>

#include "base/files.h"

namespace mlwrap::cache {
namespace {

using Namesakes = std::map<std::string, std::string>;

// The layout is that of glibc's sysdeps/generic/dl-cache.h. Offsets count from the header.
Namesakes parse_loader_cache(std::string_view bytes) {
  struct Header {
    std::array<char, 20> magic;
    uint32_t libraries;
    std::array<uint32_t, 6> rest;
  } header{};
  struct Library {
    int32_t machine;
    uint32_t name;
    uint32_t path;
    std::array<uint32_t, 3> rest;
  } library{};
  const size_t start = bytes.find("glibc-ld.so.cache1.1");
  if (start == std::string_view::npos || bytes.size() - start < sizeof header) return {};
  bytes.remove_prefix(start);
  std::memcpy(&header, bytes.data(), sizeof header);
  const auto text_at = [&](size_t offset) {
    const std::string_view rest = bytes.substr(std::min(offset, bytes.size()));
    return rest.substr(0, rest.find('\0'));
  };
  std::map<std::pair<int32_t, std::string_view>, std::vector<std::string_view>> offers;
  const size_t room = (bytes.size() - sizeof header) / sizeof library;
  for (size_t i = 0; i < std::min<size_t>(header.libraries, room); ++i) {
    std::memcpy(&library, &bytes[sizeof header + (i * sizeof library)], sizeof library);
    offers[{library.machine, text_at(library.name)}].push_back(text_at(library.path));
  }
  Namesakes namesakes;
  for (const auto& [name, paths] : offers) {
    std::string all;
    for (const std::string_view path : paths) all.append(path).push_back(':');
    for (const std::string_view path : paths) namesakes.emplace(path, all);
  }
  return namesakes;
}

}  // namespace

std::string namesakes_of_library(const std::string& path) {
  constexpr const char* kFile = "/etc/ld.so.cache";
  // ldconfig replaces the file, so each version has a stamp of its own.
  thread_local std::optional<Stamp> stamp;
  thread_local Namesakes namesakes;
  if (const auto now = stamp_of(kFile); std::exchange(stamp, now) != now)
    namesakes = parse_loader_cache(read_file(kFile).value_or(""));
  const auto found = namesakes.find(path);
  return found != namesakes.end() ? found->second : "";
}

}  // namespace mlwrap::cache
