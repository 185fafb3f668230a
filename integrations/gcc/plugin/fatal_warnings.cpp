#include "integrations/gcc/plugin/fatal_warnings.h"

#include "integrations/gcc/plugin/gcc.h"

namespace mlwrap::plugin {
namespace {

// By name, since each release has only some of them. A name covers its form with a level too.
// clang-format off
constexpr std::array kOptimiserWarnings{
    "-Waggressive-loop-optimizations", "-Walloc-size-larger-than", "-Walloc-zero",
    "-Walloca-larger-than", "-Warray-bounds", "-Wdangling-pointer", "-Wdisabled-optimization",
    "-Wformat-overflow", "-Wformat-truncation", "-Wfree-nonheap-object", "-Winvalid-memory-model",
    "-Wmaybe-musttail-local-addr", "-Wmaybe-uninitialized", "-Wmismatched-dealloc",
    "-Wmismatched-new-delete", "-Wmusttail-local-addr", "-Wnonnull", "-Wnull-dereference",
    "-Wrestrict", "-Wreturn-local-addr", "-Wstack-protector", "-Wstrict-overflow", "-Wstring-compare",
    "-Wstringop-overflow", "-Wstringop-overread", "-Wstringop-truncation", "-Wsuggest-attribute=cold",
    "-Wsuggest-attribute=const", "-Wsuggest-attribute=malloc", "-Wsuggest-attribute=noreturn",
    "-Wsuggest-attribute=pure", "-Wsuggest-attribute=returns_nonnull", "-Wuninitialized",
    "-Wuse-after-free", "-Wvector-operation-performance", "-Wvla-larger-than", "-Wzero-length-bounds",
};
// clang-format on

// What the command line and the pragmas have made of the warnings.
#if BUILDING_GCC_MAJOR >= 16
constexpr auto kError = diagnostics::kind::error;
constexpr auto kUnspecified = diagnostics::kind::unspecified;
const auto& pragmas() { return global_dc->get_classification_history(); }
#else
constexpr auto kError = DK_ERROR;
constexpr auto kUnspecified = DK_UNSPECIFIED;
// GCC 14 and 15 keep these to themselves, so the plugin is built with -fno-access-control.
auto pragmas() {
#if BUILDING_GCC_MAJOR == 15
  const auto& history = global_dc->m_option_classifier.m_classification_history;
  return std::span(history.begin(), history.end());
#elif BUILDING_GCC_MAJOR == 14
  const auto& classifier = global_dc->m_option_classifier;
  return std::span(classifier.m_classification_history, classifier.m_n_classification_history);
#else
  return std::span(global_dc->classification_history, global_dc->n_classification_history);
#endif
}
#endif

#if BUILDING_GCC_MAJOR >= 14
bool all_are_off() { return global_dc->m_inhibit_warnings; }
bool all_are_errors() { return global_dc->warning_as_error_requested_p(); }
// The only way to read it is to replace it.
auto given_kind(int warning) {
  const auto given = global_dc->classify_diagnostic(warning, kUnspecified, UNKNOWN_LOCATION);
  global_dc->classify_diagnostic(warning, given, UNKNOWN_LOCATION);
  return given;
}
#else
bool all_are_off() { return global_dc->dc_inhibit_warnings; }
bool all_are_errors() { return global_dc->warning_as_error_requested; }
auto given_kind(int warning) { return global_dc->classify_diagnostic[warning]; }
#endif

bool is_an_error(int warning) {
  for (const auto& pragma : pragmas()) {
    if (pragma.kind == kError && pragma.option == warning) return true;
  }
  if (option_enabled(warning, lang_hooks.option_lang_mask(), &global_options) == 0) return false;
  const auto given = given_kind(warning);
  return given == kError || (given == kUnspecified && all_are_errors());
}

}  // namespace

bool is_fatal(std::string_view warning) {
  const size_t found = find_opt(std::string(warning.substr(1)).c_str(), CL_COMMON | CL_LANG_ALL);
  // An alias has no state of its own.
  return !all_are_off() && found < N_OPTS && cl_options[found].opt_text == warning &&
         cl_options[found].alias_target == N_OPTS && is_an_error(static_cast<int>(found));
}

bool an_optimiser_warning_is_fatal() {
  return std::ranges::any_of(kOptimiserWarnings, [](const std::string& name) {
    return is_fatal(name) || is_fatal(name + "=");
  });
}

}  // namespace mlwrap::plugin
