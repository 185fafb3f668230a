#include "base/digest.h"

#include <elf.h>
#include <fcntl.h>
#include <sodium.h>
#include <xxhash.h>

#include <array>
#include <memory>

#include "base/descriptor.h"

namespace mlwrap {

namespace {

class Hasher {
 public:
  explicit Hasher(std::string_view key = {}, size_t size = kDigestBytes) : size_(size) {
    // This only picks the processor's fastest code; the hash is right without it.
    [[maybe_unused]] static const int initialised = sodium_init();
    crypto_generichash_init(&state_, reinterpret_cast<const unsigned char*>(key.data()), key.size(),
                            size);
  }

  void add(std::string_view bytes) {
    crypto_generichash_update(&state_, reinterpret_cast<const unsigned char*>(bytes.data()),
                              bytes.size());
  }

  std::string finish() {
    std::string digest(size_, '\0');
    crypto_generichash_final(&state_, reinterpret_cast<unsigned char*>(digest.data()),
                             digest.size());
    return digest;
  }

 private:
  crypto_generichash_state state_{};
  size_t size_;
};

// The first call has to hash the compiler, which may have hundreds of megabytes. Whoever could
// craft a collision of two compilers decides the results anyway.
class ProgramHasher {
 public:
  ProgramHasher() { XXH3_128bits_reset(state_.get()); }

  void add(std::string_view bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  }

  std::string finish() {
    XXH128_canonical_t hash{};
    XXH128_canonicalFromHash(&hash, XXH3_128bits_digest(state_.get()));
    return digest_of(ELFMAG + std::string(std::begin(hash.digest), std::end(hash.digest)));
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

}  // namespace

std::string digest_of(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish();
}

std::optional<std::string> digest_of_file(int folder, const char* path, size_t limit,
                                          const std::function<void(std::string_view)>& look_at) {
  constexpr size_t kOverlap = 256;
  const Descriptor file(openat(folder, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (lseek(file.get(), 0, SEEK_END) > static_cast<off_t>(limit)) return std::nullopt;
  Hasher hasher;
  std::optional<ProgramHasher> program;
  std::array<char, 1 << 16> buffer;
  for (size_t done = 0; done <= limit;) {
    const size_t again = std::min(done, kOverlap);
    const ssize_t count =
        pread(file.get(), buffer.data(), buffer.size(), static_cast<off_t>(done - again));
    if (count < 0) break;
    const std::string_view piece(buffer.data(), count);
    if (piece.size() <= again) return program ? program->finish() : hasher.finish();
    if (done == 0 && piece.starts_with(ELFMAG)) program.emplace();
    if (program) {
      program->add(piece.substr(again));
    } else {
      look_at(piece);
      hasher.add(piece.substr(again));
    }
    done += piece.size() - again;
  }
  return std::nullopt;
}

std::string signature_of(std::string_view secret, std::initializer_list<std::string_view> parts) {
  Hasher hasher(digest_of(secret), kSignatureBytes);
  for (const std::string_view part : parts) hasher.add(part);
  return hasher.finish();
}

bool same_signature(std::string_view one, std::string_view other) {
  return one.size() == other.size() && sodium_memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string to_hex(std::string_view bytes) {
  std::string hex(bytes.size() * 2, '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()),
                 bytes.size());
  return hex;
}

std::string short_id_of(std::string_view contents) {
  return to_hex(digest_of(contents)).substr(0, kShortIdDigits);
}

bool is_hex(std::string_view text, size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace mlwrap
