// The binary encoding of messages and stored records (docs/formats/README.md).
//
// A struct opts in by listing its members once:
//   static auto fields(auto& self) { return std::tie(self.name, self.size); }
//
// Standard headers only: the compiler plugin uses this and may link no library.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace mlwrap::wire {

template <class T>
concept Record = requires(T& value) { T::fields(value); };

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  template <Number T>
  void put(T number) {
    auto rest = static_cast<uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void put(float number) { put(std::bit_cast<uint32_t>(number)); }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  template <class T, size_t N>
  void put(const std::array<T, N>& items) {
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <Record T>
  void put(const T& record) {
    std::apply([this](const auto&... field) { (this->put(field), ...); }, T::fields(record));
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Each `get` returns false on damaged input. Memory grows only with the bytes really read.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  // An enum must end in an enumerator named `count`, which bounds it.
  template <Number T>
  bool get(T& number) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte >= 0x80) continue;
      if constexpr (std::is_enum_v<T>) {
        if (value >= static_cast<uint64_t>(T::count)) return false;
      }
      number = static_cast<T>(value);
      return static_cast<uint64_t>(number) == value;
    }
    return false;
  }
  bool get(float& number) {
    uint32_t bits = 0;
    if (!get(bits)) return false;
    number = std::bit_cast<float>(bits);
    return true;
  }
  bool get(std::string& text) {
    size_t size = 0;
    if (!get(size) || size > rest_.size()) return false;
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return true;
  }
  template <class T, size_t N>
  bool get(std::array<T, N>& items) {
    return std::all_of(items.begin(), items.end(), [this](T& item) { return this->get(item); });
  }
  template <class T>
  bool get(std::vector<T>& items) {
    size_t size = 0;
    if (!get(size)) return false;
    items.clear();
    while (items.size() < size) {
      if (!get(items.emplace_back())) return false;
    }
    return true;
  }
  template <Record T>
  bool get(T& record) {
    return std::apply([this](auto&... field) { return (this->get(field) && ...); },
                      T::fields(record));
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

template <class... T>
std::string encode(const T&... values) {
  Writer writer;
  (writer.put(values), ...);
  return writer.take();
}

template <class T>
std::optional<T> decode(std::string_view bytes) {
  Reader reader(bytes);
  T value{};
  if (!reader.get(value) || !reader.at_end()) return std::nullopt;
  return value;
}

}  // namespace mlwrap::wire
