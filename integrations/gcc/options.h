// What mlwrap knows of GCC's options, and of Clang's. An option that is not listed is passed on,
// and taken to have no separate value.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mlwrap::gcc {

enum class Form : uint8_t {
  // The whole word: -c
  alone,
  // The start of a word: -fdump-tree-all
  prefix,
  // The value is the next word: -Xlinker X
  separate,
  // The value is the rest of the word, or else the next: -Idir, -I dir
  either,
  // The value follows `=`, or is the next word: --param=x=1, --param x=1
  assigned,
};

enum class Effect : uint8_t {
  none,
  compile,
  compile_to_assembly,
  preprocess,
  query,
  // Prints or writes things about the compile itself, which mlwrap would change.
  unsupported,
  output,
  language,
  // Chooses which compiler proper runs.
  toolchain,
  // The plugin would show in the output, or have nothing to do.
  no_plugin,
  lto_on,
  lto_off,
  // The value is a folder of headers, or a header.
  include_folder,
  include_file,
  // Moves the system's headers, which the cache then does not try to tell from the project's.
  system_root,
  debug_on,
  debug_off,
  // The value is OLD=NEW.
  debug_map,
  macro_map,
  file_map,
  // Paths, or the output's name, may end up in the result in a form that cannot be searched for.
  embeds_place,
  // Means something else on another processor.
  native,
  dependencies,
  // As the preprocessor's own option, which takes the file's name.
  dependencies_in,
  dependency_file,
  dependency_target,
  phony_targets,
  // The value names a file that tells where C++ modules are.
  module_mapper,
  modules,
  // Defines or undefines one.
  macro,
  // Hands options past the driver, which may be about dependencies.
  preprocessor,
};

constexpr bool concerns_outputs(Effect effect) {
  return effect == Effect::compile || effect == Effect::compile_to_assembly ||
         effect == Effect::output ||
         (effect >= Effect::dependencies && effect <= Effect::phony_targets);
}

struct OptionRow {
  std::string_view name;
  Form form;
  Effect effect = Effect::none;
};

// Of the rows that match a word, the one with the longest name counts.
inline constexpr std::array kOptions{
    OptionRow{"-c", Form::alone, Effect::compile},
    OptionRow{"--compile", Form::alone, Effect::compile},
    OptionRow{"-S", Form::alone, Effect::compile_to_assembly},
    OptionRow{"--assemble", Form::alone, Effect::compile_to_assembly},
    OptionRow{"-o", Form::either, Effect::output},
    OptionRow{"--output", Form::assigned, Effect::output},
    OptionRow{"-x", Form::either, Effect::language},
    OptionRow{"--language", Form::assigned, Effect::language},

    OptionRow{"-E", Form::alone, Effect::preprocess},
    OptionRow{"--preprocess", Form::alone, Effect::preprocess},
    OptionRow{"-M", Form::alone, Effect::preprocess},
    OptionRow{"-MM", Form::alone, Effect::preprocess},
    OptionRow{"-fsyntax-only", Form::alone, Effect::preprocess},

    OptionRow{"-###", Form::alone, Effect::query},
    OptionRow{"-v", Form::alone, Effect::query},
    OptionRow{"-print-", Form::prefix, Effect::query},
    OptionRow{"--print-", Form::prefix, Effect::query},
    OptionRow{"--help", Form::prefix, Effect::query},
    OptionRow{"-fhelp", Form::prefix, Effect::query},
    OptionRow{"--target-help", Form::alone, Effect::query},
    OptionRow{"--verbose", Form::alone, Effect::query},
    OptionRow{"--version", Form::alone, Effect::query},
    OptionRow{"-dumpfullversion", Form::alone, Effect::query},
    OptionRow{"-dumpmachine", Form::alone, Effect::query},
    OptionRow{"-dumpspecs", Form::alone, Effect::query},
    OptionRow{"-dumpversion", Form::alone, Effect::query},

    // GCC takes any abbreviation of a long option, so an unknown one could be anything.
    OptionRow{"--", Form::prefix, Effect::unsupported},
    // -dumpdir, -dumpbase, and the letters that ask for dumps.
    OptionRow{"-d", Form::prefix, Effect::unsupported},
    OptionRow{"-Q", Form::alone, Effect::unsupported},
    OptionRow{"-fcompare-debug", Form::prefix, Effect::unsupported},
    OptionRow{"-fdbg-cnt", Form::prefix, Effect::unsupported},
    OptionRow{"-fdeps-", Form::prefix, Effect::unsupported},
    OptionRow{"-fdeps-format=", Form::prefix},
    // SARIF tells the compiler's whole command line, its plugins and the time.
    OptionRow{"-fdiagnostics-add-output", Form::prefix, Effect::unsupported},
    OptionRow{"-fdiagnostics-format=sarif", Form::prefix, Effect::unsupported},
    OptionRow{"-fdiagnostics-set-output", Form::prefix, Effect::unsupported},
    OptionRow{"-fdisable-", Form::prefix, Effect::unsupported},
    OptionRow{"-fdump-", Form::prefix, Effect::unsupported},
    OptionRow{"-fenable-", Form::prefix, Effect::unsupported},
    OptionRow{"-fmem-report", Form::prefix, Effect::unsupported},
    OptionRow{"-fmodule", Form::prefix, Effect::unsupported},
    OptionRow{"-fmodule-mapper=", Form::prefix, Effect::module_mapper},
    OptionRow{"-fmodules", Form::alone, Effect::modules},
    OptionRow{"-fmodules-ts", Form::alone, Effect::modules},
    OptionRow{"-fopt-info", Form::prefix, Effect::unsupported},
    OptionRow{"-fpost-ipa-mem-report", Form::alone, Effect::unsupported},
    OptionRow{"-fpre-ipa-mem-report", Form::alone, Effect::unsupported},
    OptionRow{"-fprofile-report", Form::alone, Effect::unsupported},
    OptionRow{"-fsave-optimization-record", Form::alone, Effect::unsupported},
    OptionRow{"-fstats", Form::alone, Effect::unsupported},
    OptionRow{"-ftime-report", Form::prefix, Effect::unsupported},
    OptionRow{"-pass-exit-codes", Form::alone, Effect::unsupported},
    OptionRow{"-save-temps", Form::prefix, Effect::unsupported},
    OptionRow{"-time", Form::prefix, Effect::unsupported},
    OptionRow{"-wrapper", Form::separate, Effect::unsupported},

    OptionRow{"-B", Form::either, Effect::toolchain},
    OptionRow{"-specs", Form::assigned, Effect::toolchain},
    OptionRow{"--specs", Form::assigned, Effect::toolchain},

    OptionRow{"-fverbose-asm", Form::alone, Effect::no_plugin},
    // With these, another process preprocesses.
    OptionRow{"-no-integrated-cpp", Form::alone, Effect::no_plugin},
    OptionRow{"-traditional-cpp", Form::alone, Effect::no_plugin},
    OptionRow{"-flto", Form::alone, Effect::lto_on},
    OptionRow{"-flto=", Form::prefix, Effect::lto_on},
    OptionRow{"-fno-lto", Form::alone, Effect::lto_off},

    OptionRow{"-I", Form::either, Effect::include_folder},
    OptionRow{"-idirafter", Form::either, Effect::include_folder},
    OptionRow{"-iquote", Form::either, Effect::include_folder},
    OptionRow{"-isystem", Form::either, Effect::include_folder},
    OptionRow{"-imacros", Form::either, Effect::include_file},
    OptionRow{"-include", Form::either, Effect::include_file},
    OptionRow{"--sysroot", Form::assigned, Effect::system_root},
    OptionRow{"-iprefix", Form::either, Effect::system_root},
    OptionRow{"-isysroot", Form::either, Effect::system_root},

    OptionRow{"-g", Form::prefix, Effect::debug_on},
    OptionRow{"-g0", Form::alone, Effect::debug_off},
    OptionRow{"-gno-", Form::prefix},
    OptionRow{"-fdebug-prefix-map=", Form::prefix, Effect::debug_map},
    OptionRow{"-fmacro-prefix-map=", Form::prefix, Effect::macro_map},
    OptionRow{"-ffile-prefix-map=", Form::prefix, Effect::file_map},

    OptionRow{"--coverage", Form::alone, Effect::embeds_place},
    OptionRow{"-coverage", Form::alone, Effect::embeds_place},
    OptionRow{"-Wa,-g", Form::prefix, Effect::embeds_place},
    OptionRow{"-Wa,--g", Form::prefix, Effect::embeds_place},
    OptionRow{"-fauto-profile", Form::prefix, Effect::embeds_place},
    OptionRow{"-fbranch-probabilities", Form::alone, Effect::embeds_place},
    OptionRow{"-fcanon-prefix-map", Form::alone, Effect::embeds_place},
    OptionRow{"-fcondition-coverage", Form::alone, Effect::embeds_place},
    OptionRow{"-fpath-coverage", Form::prefix, Effect::embeds_place},
    OptionRow{"-fplugin", Form::prefix, Effect::embeds_place},
    OptionRow{"-fprofile-", Form::prefix, Effect::embeds_place},
    OptionRow{"-fsanitize=", Form::prefix, Effect::embeds_place},
    OptionRow{"-ftest-coverage", Form::alone, Effect::embeds_place},
    OptionRow{"-gsplit-dwarf", Form::prefix, Effect::embeds_place},
    OptionRow{"-gtoggle", Form::alone, Effect::embeds_place},
    OptionRow{"-march=native", Form::prefix, Effect::native},
    OptionRow{"-mcpu=native", Form::prefix, Effect::native},
    OptionRow{"-mtune=native", Form::prefix, Effect::native},

    OptionRow{"-MD", Form::alone, Effect::dependencies},
    OptionRow{"-MMD", Form::alone, Effect::dependencies},
    OptionRow{"-Wp,-MD,", Form::prefix, Effect::dependencies_in},
    OptionRow{"-Wp,-MMD,", Form::prefix, Effect::dependencies_in},
    OptionRow{"-MF", Form::either, Effect::dependency_file},
    OptionRow{"-MP", Form::alone, Effect::phony_targets},
    OptionRow{"-MQ", Form::either, Effect::dependency_target},
    OptionRow{"-MT", Form::either, Effect::dependency_target},
    OptionRow{"-Wp,", Form::prefix, Effect::preprocessor},
    OptionRow{"-Xpreprocessor", Form::separate, Effect::preprocessor},

    OptionRow{"--embed-dir", Form::assigned},
    OptionRow{"--param", Form::assigned},
    OptionRow{"--pedantic", Form::alone},
    OptionRow{"--pipe", Form::alone},
    OptionRow{"--std", Form::assigned},
    OptionRow{"-A", Form::either},
    OptionRow{"-D", Form::either, Effect::macro},
    OptionRow{"-F", Form::either},
    OptionRow{"-G", Form::either},
    OptionRow{"-L", Form::either},
    OptionRow{"-R", Form::either},
    OptionRow{"-T", Form::either},
    OptionRow{"-Tbss", Form::assigned},
    OptionRow{"-Tdata", Form::assigned},
    OptionRow{"-Ttext", Form::assigned},
    OptionRow{"-U", Form::either, Effect::macro},
    OptionRow{"-Xassembler", Form::separate},

    OptionRow{"-Xlinker", Form::separate},
    OptionRow{"-aux-info", Form::assigned},
    OptionRow{"-e", Form::either},
    OptionRow{"-h", Form::either},
    OptionRow{"-imultiarch", Form::either},
    OptionRow{"-imultilib", Form::either},
    OptionRow{"-iwithprefix", Form::either},
    OptionRow{"-iwithprefixbefore", Form::either},
    OptionRow{"-l", Form::either},

    OptionRow{"-u", Form::either},
    OptionRow{"-z", Form::either},

    // Clang's own.
    OptionRow{"--analyze", Form::prefix, Effect::unsupported},
    OptionRow{"--gcc-install-dir", Form::assigned, Effect::system_root},
    OptionRow{"--gcc-toolchain", Form::assigned, Effect::system_root},
    OptionRow{"--target", Form::assigned},
    OptionRow{"-MJ", Form::either, Effect::unsupported},
    OptionRow{"-Xclang", Form::separate, Effect::embeds_place},
    OptionRow{"-arch", Form::separate},
    OptionRow{"-emit-", Form::prefix, Effect::unsupported},
    OptionRow{"-fcoverage-", Form::prefix, Effect::embeds_place},
    OptionRow{"-fcs-profile-generate", Form::prefix, Effect::embeds_place},
    OptionRow{"-fimplicit-module", Form::prefix, Effect::unsupported},
    OptionRow{"-fproc-stat-report", Form::prefix, Effect::unsupported},
    OptionRow{"-ftime-trace", Form::prefix, Effect::unsupported},
    OptionRow{"-include-pch", Form::separate, Effect::embeds_place},
    OptionRow{"-ivfsoverlay", Form::either, Effect::system_root},
    OptionRow{"-mllvm", Form::separate},
    OptionRow{"-resource-dir", Form::assigned, Effect::system_root},
    OptionRow{"-save-stats", Form::prefix, Effect::unsupported},
    OptionRow{"-serialize-diagnostics", Form::separate, Effect::embeds_place},
    OptionRow{"-target", Form::separate},
};

// Patterns of options that differ from unit to unit, and mean nothing to the front end.
inline constexpr std::array kPerUnit{"-frandom-seed=*", "-Wa,*"};

// With one of these set, GCC appends to a file or compiles twice.
inline constexpr std::array kUnsupportedVariables{"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES",
                                                  "GCC_COMPARE_DEBUG"};

enum class Language : uint8_t { c, cxx, assembly, other };

struct LanguageRow {
  // As after -x.
  std::string_view name;
  Language language;
  // Each between spaces.
  std::string_view suffixes;
};

inline constexpr std::array kLanguages{
    LanguageRow{"c", Language::c, " .c "},
    LanguageRow{"cpp-output", Language::c, " .i "},
    LanguageRow{"c++", Language::cxx, " .cc .cp .cxx .cpp .CPP .c++ .C "},
    LanguageRow{"c++-cpp-output", Language::cxx, " .ii "},
    LanguageRow{"assembler", Language::assembly, " .s "},
    LanguageRow{"assembler-with-cpp", Language::assembly, " .S .sx "},
};

// What `fast` adds for a GCC that the plugin does not fit. No guard can run then, so these touch
// only passes after register allocation, which change neither a warning, a frame, a symbol nor a
// result. They go first, so the user's own flags win. The last keeps them out of debug information.
inline constexpr std::array kCheapFlags{"-fno-schedule-insns2", "-fno-cprop-registers",
                                        "-fno-gcse-after-reload", "-gno-record-gcc-switches"};

}  // namespace mlwrap::gcc
