#include "cache/entry.h"

#include <fcntl.h>

#include <boost/endian/arithmetic.hpp>

#include "base/compression.h"
#include "base/descriptor.h"
#include "base/files.h"

namespace mlwrap::cache {
namespace {

// Unpacked. Conditions and records take many times their size once they are decoded.
constexpr std::array<size_t, index_of(Part::count)> kMostPartBytes{
    size_t{32} << 20, kMaxResultBytes + (size_t{32} << 20), size_t{64} << 20};

struct Header {
  std::array<char, 8> magic{'m', 'l', 'w', 'r', 'a', 'p', 'e', '1'};
  std::array<boost::endian::little_uint32_t, index_of(Part::count)> sizes{};

  // All sizes are zero if the bytes do not start with a header.
  static Header of(std::string_view bytes) {
    Header header;
    if (bytes.size() >= sizeof header) bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
    return header.magic == Header().magic ? header : Header();
  }

  [[nodiscard]] size_t start_of(Part part) const {
    size_t offset = sizeof(Header);
    for (size_t i = 0; i < index_of(part); ++i) offset += sizes[i];
    return offset;
  }
};

std::optional<std::string> unpack(std::string_view frame, std::string_view name, Part part) {
  auto bytes = decompress(frame, kMostPartBytes[index_of(part)]);
  if (!bytes || !bytes->ends_with(name)) return std::nullopt;
  bytes->resize(bytes->size() - name.size());
  return bytes;
}

}  // namespace

std::string pack(const std::string& name,
                 const std::array<std::string, index_of(Part::count)>& parts) {
  Header header;
  std::string file(sizeof header, '\0');
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string frame = compress(parts[i] + name, kQuickCompression);
    header.sizes[i] = frame.size();
    file += frame;
  }
  return file.replace(0, sizeof header, reinterpret_cast<const char*>(&header), sizeof header);
}

std::optional<std::string> read_part(const std::string& path, Part part) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::array<char, sizeof(Header)> start{};
  if (pread(file.get(), start.data(), start.size(), 0) != sizeof start) return std::nullopt;
  const Header header = Header::of({start.data(), start.size()});
  const auto offset = static_cast<off_t>(header.start_of(part));
  const ssize_t size = header.sizes[index_of(part)];
  if (offset + size > lseek(file.get(), 0, SEEK_END)) return std::nullopt;
  std::string frame(size, '\0');
  if (pread(file.get(), frame.data(), size, offset) != size) return std::nullopt;
  return unpack(frame, name_of(path), part);
}

std::optional<std::string> part_of(std::string_view file, std::string_view name, Part part) {
  const Header header = Header::of(file);
  const size_t start = std::min(header.start_of(part), file.size());
  return unpack(file.substr(start, header.sizes[index_of(part)]), name, part);
}

std::string_view head_of(std::string_view file) {
  return file.substr(0, Header::of(file).start_of(Part::outputs));
}

}  // namespace mlwrap::cache
