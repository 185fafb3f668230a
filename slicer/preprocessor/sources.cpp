#include "slicer/preprocessor/sources.h"

#include <fcntl.h>

#include "base/files.h"
#include "base/installation.h"

namespace mlwrap::slicer {
namespace {

// Larger headers are read anew each time, so that one cannot flush the shelf.
constexpr size_t kLargestRecordedFile = size_t{16} << 20;

Hash likeness_of(const File& file) { return mix(file.hash, file.stamp.modified_ns / kSecondNs); }

}  // namespace

Sources::Sources(const CompilerFacts& facts, const Shelf& shelf, const Dialect& dialect)
    : facts_(facts), shelf_(shelf), dialect_(dialect) {}

// GCC shares a result between the start and each head of the search path that it passes.
Header* Sources::find(std::string_view name, Start start) {
  if (name.empty()) throw Unsupported{"an empty header name"};
  if (name.starts_with('/')) start = {Start::kNoSearch};
  const Hash name_hash = hash_of(name);
  const Hash origin = start.folder == Start::kOwnFolder ? hash_of(start.own_folder) : start.folder;
  if (start.folder == Start::kOwnFolder) {
    start.system = own_folder_is_system_.try_emplace(origin, start.system).first->second;
  }
  if (const auto known = searches_.find(mix(name_hash, origin)); known != searches_.end()) {
    return known->second;
  }
  std::vector<Hash> keys{mix(name_hash, origin)};
  Header* header = nullptr;
  for (int at = start.folder; at < std::ssize(facts_.folders); ++at) {
    if (at != start.folder && (at == 0 || std::cmp_equal(at, facts_.first_angled))) {
      if (const auto known = searches_.find(mix(name_hash, at)); known != searches_.end()) {
        header = known->second;
        break;
      }
      keys.push_back(mix(name_hash, at));
    }
    header = at < 0 ? try_folder(start.own_folder, name, start.system)
                    : try_folder(facts_.folders[at].path, name, facts_.folders[at].system);
    if (header != nullptr) header->folder = at;
    if (header != nullptr || at == Start::kNoSearch) break;
  }
  for (const Hash key : keys) searches_[key] = header;
  return header;
}

Header* Sources::try_folder(std::string_view folder, std::string_view name, bool system) {
  std::string path(folder);
  if (!path.empty() && !path.ends_with('/')) path += '/';
  path += name;
  if (precompiled_ && look_at(path + ".gch").mode != 0) throw Unsupported{"a precompiled header"};
  if (const size_t slash = name.rfind('/'); slash != std::string_view::npos) {
    const std::string_view above(path.data(), path.size() - name.size() + slash + 1);
    const auto [exists, fresh] = folder_exists_.try_emplace(hash_of(above));
    if (fresh) exists->second = stamp_of(std::string(above)) || errno != ENOENT;
    if (!exists->second) {
      lookups_.push_back({std::move(path), {}});
      return nullptr;
    }
  }
  bool is_link = false;
  const Stamp stamp = look_at(path, &is_link);
  if (stamp.mode == 0 || stamp.folder()) return nullptr;
  if (!stamp.regular() || !stamp.settles_soon()) throw Unsupported{path + " cannot be read twice"};
  if (system) {
    lookups_.back().resolved = true;
    path = shortest_path(path, is_link);
    lookups_.push_back({path, stamp});
  }
  return &headers_.emplace_back(Header{.path = std::move(path), .stamp = stamp, .system = system});
}

Stamp Sources::look_at(const std::string& path, bool* is_link) {
  auto stamp = stamp_at(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW);
  if (stamp && S_ISLNK(stamp->mode)) {
    if (is_link != nullptr) *is_link = true;
    stamp = stamp_of(path);
  }
  if (!stamp && errno != ENOENT && errno != ENOTDIR) throw Unsupported{path + " cannot be read"};
  lookups_.push_back({path, stamp.value_or(Stamp{})});
  return lookups_.back().stamp;
}

std::string Sources::shortest_path(const std::string& path, bool is_link) {
  const auto [folder, fresh] = real_folders_.try_emplace(parent_of(path));
  if (fresh) folder->second = real_path(folder->first);
  std::string real =
      is_link ? real_path(path) : absolute_path(std::string(name_of(path)), folder->second);
  return real.size() < path.size() ? real : path;
}

// Nobody can set ctime, so the stamp stands for the contents.
Hash Sources::record_key(const Stamp& stamp) const {
  static const Hash version = hash_of(kVersion);
  return mix(version, dialect_.strict, dialect_.c99, dialect_.c23,
             hash_of({reinterpret_cast<const char*>(&stamp), sizeof stamp}));
}

File& Sources::read(Header& header) {
  if (header.file != nullptr) return *header.file;
  File*& file = by_inode_[mix(header.stamp.device, header.stamp.inode)];
  if (file == nullptr) {
    if (const auto record = shelf_.record(record_key(header.stamp)); !record.empty()) {
      file = &files_.emplace_back(header.stamp, record);
    } else {
      auto bytes = read_file(header.path);
      if (!bytes || stamp_of(header.path) != header.stamp) {
        throw Unsupported{header.path + " cannot be read, or is changing"};
      }
      file = &files_.emplace_back(header.stamp, std::move(*bytes), dialect_);
    }
  }
  if (file->stamp != header.stamp) throw Unsupported{header.path + " is changing"};
  return *(header.file = file);
}

File& Sources::invent(std::string text) {
  return files_.emplace_back(Stamp{}, std::move(text), dialect_);
}

void Sources::refuse_copies(const File& file) const {
  const auto found = once_by_contents_.find(likeness_of(file));
  if (found != once_by_contents_.end() && found->second != &file) {
    throw Unsupported{"a copy of a header that has #pragma once"};
  }
}

void Sources::mark_once(File& file) {
  file.once = true;
  once_by_contents_[likeness_of(file)] = &file;
}

std::vector<Record> Sources::better_records(const Unit& unit, const Names& names) const {
  std::vector<Record> records;
  for (const File& file : files_) {
    const bool header = file.stamp.regular() && &file != headers_.front().file;
    if (!header || file.stamp.size > kLargestRecordedFile) continue;
    if (std::string bytes = file.better_record(unit, names); !bytes.empty()) {
      records.push_back({record_key(file.stamp), std::move(bytes)});
    }
  }
  return records;
}

}  // namespace mlwrap::slicer
