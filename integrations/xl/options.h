// What mlwrap knows of the options of IBM XL C/C++ 13.1 and 16.1. An option that is not listed is
// passed on, and taken to have no separate value.
#pragma once

#include "integrations/gcc/command_line.h"

namespace mlwrap::xl {

// Of the rows that match a word, the one with the longest name counts.
// clang-format off
inline constexpr auto kOptions = [] {
  using enum gcc::Form;
  using enum gcc::Effect;
  return std::to_array<gcc::OptionRow>({
      {"-c", alone, compile}, {"-S", alone, compile_to_assembly}, {"-o", either, output},
      {"-x", either, language}, {"-qsourcetype=", prefix, language},

      // -E overrides -o, and -P writes a .i.
      {"-E", alone, preprocess}, {"-P", alone, preprocess},
      {"-fsyntax-only", alone, preprocess}, {"-qsyntaxonly", alone, preprocess},

      {"-#", prefix, query}, {"-V", alone, query}, {"-v", alone, query}, {"--help", alone, query},
      {"--version", alone, query}, {"-qhelp", alone, query}, {"-qversion", prefix, query},

      // Listings and reports, and what keeps template instances outside the object.
      {"--", prefix, unsupported}, {"-d", prefix, unsupported}, {"-fdump-", prefix, unsupported},
      {"-ftime-report", alone, unsupported}, {"-qattr", prefix, unsupported},
      {"-qdump_class_hierarchy", alone, unsupported}, {"-qexpfile", prefix, unsupported},
      {"-qlist", prefix, unsupported}, {"-qphsinfo", alone, unsupported},
      {"-qreport", prefix, unsupported}, {"-qshowmacros", prefix, unsupported},
      {"-qsource", alone, unsupported}, {"-qtempinc", prefix, unsupported},
      {"-qtemplateregistry", prefix, unsupported}, {"-qxref", prefix, unsupported},

      // The configuration file, and other components.
      {"-F", either, toolchain}, {"-B", prefix, toolchain}, {"-t", prefix, toolchain},
      {"-qpath=", prefix, toolchain},

      {"-I", either, include_folder}, {"-isystem", either, include_folder},
      {"-iquote", either, include_folder}, {"-idirafter", either, include_folder},
      {"-include", either, include_file}, {"-qinclude=", prefix, include_file},
      {"-imacros", either, include_file},
      {"--sysroot", assigned, system_root}, {"-isysroot", either, system_root},
      {"-qc_stdinc=", prefix, system_root}, {"-qcpp_stdinc=", prefix, system_root},
      {"-qgcc_c_stdinc=", prefix, system_root}, {"-qgcc_cpp_stdinc=", prefix, system_root},
      {"-D", either, macro}, {"-U", either, macro},
      {"-Wp,", prefix, preprocessor}, {"-Xpreprocessor", separate, preprocessor},

      {"-g", prefix, debug_on}, {"-g0", alone, debug_off}, {"-qlinedebug", alone, debug_on},
      {"-O4", alone, embeds_place}, {"-O5", alone, embeds_place}, {"-qfullpath", alone, embeds_place},
      {"-qipa", prefix, embeds_place}, {"-qopt", prefix, embeds_place}, {"-qpdf", prefix, embeds_place},
      {"-qsaveopt", alone, embeds_place}, {"--coverage", alone, embeds_place},
      {"-fprofile-", prefix, embeds_place}, {"-ftest-coverage", alone, embeds_place},

      // Unlike GCC's, this -M compiles too.
      {"-M", alone, dependencies}, {"-MD", alone, dependencies}, {"-MMD", alone, dependencies},
      {"-qmakedep", prefix, dependencies}, {"-MM", alone, preprocess},
      {"-MF", either, dependency_file}, {"-MT", either, dependency_target},
      {"-MQ", either, dependency_target}, {"-MP", alone, phony_targets},

      {"-L", either}, {"-R", either}, {"-Xassembler", separate}, {"-Xlinker", separate},
      {"-e", either}, {"-l", either}, {"-u", either},
  });
}();
// clang-format on

inline constexpr gcc::Syntax kSyntax{.family = Family::xl,
                                     .options = kOptions,
                                     .caseless_prefix = "-q",
                                     .file_option = "-qoptfile="};

}  // namespace mlwrap::xl
