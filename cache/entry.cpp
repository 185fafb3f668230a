#include "cache/entry.h"

#include <fcntl.h>
#include <zstd.h>

#include <boost/endian/arithmetic.hpp>
#include <memory>

#include "base/descriptor.h"
#include "base/files.h"

namespace mlwrap::cache {
namespace {

constexpr int kCompressionLevel = 1;
constexpr size_t kMaxPartBytes = 2 * kMaxResultBytes;

struct Header {
  std::array<char, 8> magic{'m', 'l', 'w', 'r', 'a', 'p', 'e', '1'};
  std::array<boost::endian::little_uint32_t, index_of(Part::count)> sizes{};
};

std::string compress(const std::string& bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  frame.resize(ZSTD_isError(size) != 0 ? 0 : size);
  return frame;
}

std::optional<std::string> decompress(const std::string& frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxPartBytes) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size) return std::nullopt;
  return bytes;
}

}  // namespace

std::string pack(const std::string& name,
                 const std::array<std::string, index_of(Part::count)>& parts) {
  Header header;
  std::string file(sizeof header, '\0');
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string frame = compress(parts[i] + name);
    header.sizes[i] = frame.size();
    file += frame;
  }
  return file.replace(0, sizeof header, reinterpret_cast<const char*>(&header), sizeof header);
}

std::optional<std::string> read_part(const std::string& path, Part part) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  Header header;
  if (pread(file.get(), &header, sizeof header, 0) != sizeof header ||
      header.magic != Header().magic) {
    return std::nullopt;
  }
  off_t offset = sizeof header;
  for (size_t i = 0; i < index_of(part); ++i) offset += header.sizes[i];
  const ssize_t size = header.sizes[index_of(part)];
  if (offset + size > lseek(file.get(), 0, SEEK_END)) return std::nullopt;
  std::string frame(size, '\0');
  auto bytes =
      pread(file.get(), frame.data(), size, offset) == size ? decompress(frame) : std::nullopt;
  const std::string_view name = name_of(path);
  if (!bytes || !bytes->ends_with(name)) return std::nullopt;
  bytes->resize(bytes->size() - name.size());
  return bytes;
}

}  // namespace mlwrap::cache
