// The spellings that mean something to the slicer.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace mlwrap::slicer {

// The number of a spelling within one unit. That of a one-character punctuator is its code.
using Name = uint32_t;

struct Dialect {
  bool strict = false;
  bool c99 = false;
  bool c23 = false;
  bool unsigned_char = false;
};

enum class Keyword : uint8_t {
  none,
  typedef_,
  extern_,
  static_,
  inline_,
  // Says nothing of what is declared.
  qualifier,
  type,
  // Has an operand in parentheses, which is the type.
  type_of,
  atomic,
  align_as,
  struct_,
  union_,
  enum_,
  attribute,
  asm_,
  assertion,
  // Appears in statements and expressions only.
  other,
};

enum class Since : uint8_t { always, gnu, c99, gnu_or_c23, c23 };

struct WordRow {
  std::string_view name;
  Keyword keyword = Keyword::none;
  Since since = Since::always;
};

// clang-format off
inline constexpr auto kWords = [] {
  using enum Keyword;
  using enum Since;
  return std::to_array<WordRow>({
      {"->"}, {"##"}, {"..."}, {"<<"}, {">>"}, {"<="}, {">="}, {"=="}, {"!="}, {"&&"}, {"||"},
      {"defined"}, {"_Pragma"}, {"__VA_ARGS__"}, {"__VA_OPT__"}, {"push"}, {"pop"}, {"warning"}, {"error"}, {"default", other},
      {"__FILE__"}, {"__FILE_NAME__"}, {"__COUNTER__"},
      {"__builtin_LINE"}, {"__builtin_FILE"},

      {"typedef", typedef_}, {"extern", extern_}, {"static", static_},
      {"inline", inline_}, {"__inline", inline_}, {"__inline__", inline_},
      {"const", qualifier}, {"__const", qualifier}, {"__const__", qualifier},
      {"volatile", qualifier}, {"__volatile", qualifier}, {"__volatile__", qualifier},
      {"restrict", qualifier, c99}, {"__restrict", qualifier}, {"__restrict__", qualifier},
      {"register", qualifier}, {"_Noreturn", qualifier}, {"__extension__", qualifier},
      {"__thread", qualifier}, {"_Thread_local", qualifier}, {"thread_local", qualifier, c23},

      {"void", type}, {"char", type}, {"short", type}, {"int", type}, {"long", type},
      {"float", type}, {"double", type}, {"unsigned", type}, {"_Bool", type}, {"bool", type, c23},
      {"signed", type}, {"__signed", type}, {"__signed__", type},
      {"_Complex", type}, {"__complex__", type}, {"__int128", type}, {"__int128__", type},
      {"_Float16", type}, {"_Float32", type}, {"_Float64", type}, {"_Float128", type},
      {"_Float32x", type}, {"_Float64x", type}, {"__float80", type}, {"__float128", type},
      {"_Decimal32", type}, {"_Decimal64", type}, {"_Decimal128", type},
      {"__int128_t", type}, {"__uint128_t", type}, {"__builtin_va_list", type},
      {"typeof", type_of, gnu_or_c23}, {"__typeof", type_of}, {"__typeof__", type_of},
      {"typeof_unqual", type_of, c23}, {"__typeof_unqual__", type_of}, {"_BitInt", type_of},
      {"_Atomic", atomic}, {"_Alignas", align_as}, {"alignas", align_as, c23},
      {"struct", struct_}, {"union", union_}, {"enum", enum_},

      {"__attribute", attribute}, {"__attribute__", attribute},
      {"asm", asm_, gnu}, {"__asm", asm_}, {"__asm__", asm_},
      {"_Static_assert", assertion}, {"static_assert", assertion, c23},
      {"if", other}, {"else", other}, {"while", other}, {"do", other}, {"for", other},
      {"switch", other}, {"case", other}, {"break", other}, {"continue", other}, {"goto", other},
      {"return", other}, {"auto", other}, {"__auto_type", other}, {"constexpr", other, c23},
      {"sizeof", other}, {"_Generic", other}, {"_Alignof", other}, {"__alignof", other},
      {"__alignof__", other}, {"alignof", other, c23}, {"true", other, c23}, {"false", other, c23},
      {"__real__", other}, {"__imag__", other}, {"__label__", other},
  });
}();
// clang-format on

inline constexpr Name kFirstWord = 128;

consteval Name word(std::string_view spelling) {
  const auto* row = std::ranges::find(kWords, spelling, &WordRow::name);
  return kFirstWord + (&kWords.at(row - kWords.begin()) - kWords.begin());
}

// Macros whose value the compiler computes.
enum class Builtin : uint8_t {
  none,
  line,
  // Its value is kept in the symbol.
  file,
  counter,
  // The compiler is asked.
  question,
  has_include,
  has_include_next,
  // Left in the text, for whoever reads it.
  pragma,
  unsupported,
};

struct BuiltinRow {
  std::string_view name;
  Builtin builtin;
};

inline constexpr auto kBuiltins = std::to_array<BuiltinRow>({
    {"__LINE__", Builtin::line},
    {"__FILE__", Builtin::file},
    {"__FILE_NAME__", Builtin::file},
    {"__BASE_FILE__", Builtin::file},
    {"__COUNTER__", Builtin::counter},
    {"__has_attribute", Builtin::question},
    {"__has_c_attribute", Builtin::question},
    {"__has_cpp_attribute", Builtin::question},
    {"__has_builtin", Builtin::question},
    {"__has_feature", Builtin::question},
    {"__has_extension", Builtin::question},
    {"__has_include", Builtin::has_include},
    {"__has_include_next", Builtin::has_include_next},
    {"_Pragma", Builtin::pragma},
    {"__has_embed", Builtin::unsupported},
    {"__INCLUDE_LEVEL__", Builtin::unsupported},
    {"__DATE__", Builtin::unsupported},
    {"__TIME__", Builtin::unsupported},
    {"__TIMESTAMP__", Builtin::unsupported},
});

}  // namespace mlwrap::slicer
