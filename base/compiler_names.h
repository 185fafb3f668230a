// Tells compilers by their names.
// Standard headers only, and no allocation, since the library of `mlwrap run` uses this.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mlwrap {

enum class Family : uint8_t { gcc, clang, xl };

struct CompilerNameRow {
  std::string_view name;
  Family family;
};

// clang-format off
inline constexpr auto kCompilerNames = std::to_array<CompilerNameRow>({
    {"cc", Family::gcc}, {"c++", Family::gcc}, {"gcc", Family::gcc}, {"g++", Family::gcc},
    {"clang", Family::clang}, {"clang++", Family::clang},
    {"xlc", Family::xl}, {"xlC", Family::xl}, {"xlc++", Family::xl},
    {"xlc128", Family::xl}, {"xlC128", Family::xl}, {"xlc++128", Family::xl},
    {"xlclang", Family::xl}, {"xlclang++", Family::xl},
});
// clang-format on

// Another cache in between would store tuned objects under the plain command's key.
inline constexpr std::array<std::string_view, 3> kCaches{"mlwrap", "ccache", "sccache"};

inline constexpr std::array<std::string_view, 2> kRemoteLaunchers{"distcc", "icecc"};

// Sees past a target in front, as in arm-none-eabi-gcc, and past -12.2 or XL's _r7 behind.
constexpr std::optional<Family> family_named(std::string_view name) {
  const size_t last = name.find_last_not_of("0123456789.");
  if (last == std::string_view::npos) return std::nullopt;
  if (name[last] == '-') name.remove_suffix(name.size() - last);
  const bool threaded =
      last > 0 && last < name.size() && name[last] == 'r' && name[last - 1] == '_';
  if (threaded) name.remove_suffix(name.size() - last + 1);
  name.remove_prefix(name.rfind('-') + 1);
  for (const CompilerNameRow& row : kCompilerNames) {
    if (row.name == name) return threaded && row.family == Family::gcc ? Family::xl : row.family;
  }
  return std::nullopt;
}

}  // namespace mlwrap
