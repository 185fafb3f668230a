// What the slicer knows of attributes and of the functions that GCC calls unasked.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "slicer/unit.h"

namespace mlwrap::slicer {

struct AttributeRow {
  std::string_view name;
  // As in `Gist`.
  uint32_t traits = 0;
  // Its first operand is a word of its own, and no name.
  bool takes_a_word = false;
};

// Attributes that do nothing in a declaration that is not used. Any other keeps its passage.
// clang-format off
inline constexpr auto kAttributes = std::to_array<AttributeRow>({
    {"access", Gist::kMeasuresPointees, true}, {"aligned"}, {"alloc_align"}, {"alloc_size"},
    {"always_inline"}, {"artificial"}, {"assume"}, {"assume_aligned"}, {"cdecl"}, {"cf_check"},
    {"cleanup"}, {"cold"}, {"const"}, {"counted_by"}, {"deprecated", Gist::kMarksTypes},
    {"designated_init"}, {"error"}, {"externally_visible"}, {"fallthrough"}, {"fd_arg"},
    {"fd_arg_read"}, {"fd_arg_write"}, {"flatten"}, {"format", 0, true}, {"format_arg"},
    {"function_return"}, {"gnu_inline"}, {"hot"}, {"indirect_branch"}, {"leaf"}, {"malloc"},
    {"may_alias", Gist::kMarksTypes}, {"maybe_unused"}, {"mode", 0, true}, {"ms_abi"}, {"no_instrument_function"},
    {"no_profile_instrument_function"}, {"no_sanitize"}, {"no_sanitize_address"},
    {"no_sanitize_coverage"}, {"no_sanitize_thread"}, {"no_sanitize_undefined"},
    {"no_stack_protector"}, {"nocf_check"}, {"noclone"}, {"nodiscard"}, {"noinline"}, {"noipa"}, {"nonnull"},
    {"nonstring"}, {"noreturn"}, {"nothrow"}, {"packed", Gist::kPacks}, {"patchable_function_entry"}, {"pure"},
    {"regparm"}, {"returns_nonnull"}, {"returns_twice"}, {"section"}, {"sentinel"}, 
    {"sysv_abi"}, {"tls_model"}, {"transparent_union"}, {"unavailable", Gist::kMarksTypes},
    {"unused"}, {"vector_size"}, {"warn_unused_result"}, {"warning"}, {"weak"},
    {"zero_call_used_regs"},
});

// GCC turns other code into calls of these, or looks these types up, and heeds their declarations.
inline constexpr auto kImplicitNames = std::to_array<std::string_view>({
    "__cyg_profile_func_enter", "__cyg_profile_func_exit", "__fentry__", "__gcc_host_wide_int__",
    "__stack_chk_fail", "__stack_chk_guard", "__tls_get_addr", "abort", "bcmp", "calloc", "fputc",
    "fputs", "fwrite", "gimple", "location_t", "mcount", "memchr", "memcmp", "memcpy", "memmove",
    "mempcpy", "memset", "putchar", "puts", "sincos", "sincosf", "sincosl", "stpcpy", "strcat",
    "strchr", "strcmp", "strcpy", "strlen", "strncmp", "strncpy", "strnlen", "tree",
});
// clang-format on

// No call of one of these declares it.
inline constexpr std::array<std::string_view, 3> kBuiltinPrefixes{"__builtin_", "__sync_",
                                                                  "__atomic_"};

static_assert(std::ranges::is_sorted(kAttributes, {}, &AttributeRow::name));
static_assert(std::ranges::is_sorted(kImplicitNames));

}  // namespace mlwrap::slicer
