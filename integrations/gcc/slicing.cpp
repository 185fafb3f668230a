#include "integrations/gcc/slicing.h"

#include <format>
#include <ranges>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "integrations/gcc/cache_call.h"
#include "integrations/gcc/versions.h"
#include "slicer/words.h"

namespace mlwrap::gcc {
namespace {

// Patterns of options under which a unit is compiled whole.
// clang-format off
constexpr auto kUnsliceable = std::to_array<const char*>({
    // Unused declarations or macros show in the result.
    "-g3", "-ggdb3", "-gbtf", "-gctf*", "-gcodeview", "-gstabs*", "-fno-eliminate-unused-debug-*",
    "-fkeep-inline-*", "-aux-info*", "-fopenmp*", "-fopenacc*", "-fgnu-tm", "-fanalyzer",
    "-fverbose-asm", "-fpack-struct*",
    // A warning looks across declarations or macros, or at any comment.
    "-W*unused-macros", "-W*c++-compat", "-W*traditional", "-W*implicit-fallthrough=1",
    "-fno-diagnostics-show-option",
    // The preprocessor or the keywords are not the usual ones.
    "-traditional*", "-no-integrated-cpp", "-trigraphs", "-fpreprocessed", "-fdirectives-only",
    "-finput-charset=*", "-fexec-charset=*", "-fno-asm", "-fplan9-extensions", "-fgimple",
    "-fno-canonical-system-headers", "-fmax-include-depth=*", "-fpch-*", "-remap", "-A*", "-C", "-CC",
    "-H", "-MG", "-I-", "-I=*", "-I$*", "-imacros*", "-iprefix*", "-iwithprefix*", "-Xpreprocessor*",
    "-Wp,*,-[!DU]*", "-Wp,-[!DUM]*",
});
// clang-format on

constexpr std::array kAllocationWarnings{"-W", "-Wextra", "-Werror=extra", "-Walloc-size",
                                         "-Werror=alloc-size"};
constexpr std::array kPackingWarnings{"-Waddress-of-packed-member",
                                      "-Werror=address-of-packed-member"};

constexpr std::array kSurveyingWarnings{"implicit-function-declaration", "implicit-int",
                                        "builtin-declaration-mismatch"};

constexpr std::string_view kBuiltinMark = "mlwrap_has ";

std::string directive_for(const Argument& macro) {
  if (macro.name == "-U") return "#undef " + macro.value + "\n";
  std::string text = macro.value;
  const size_t equals = text.find('=');
  return "#define " + (equals == std::string::npos ? text + " 1" : text.replace(equals, 1, " ")) +
         "\n";
}

std::string_view without_last_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

// The compiler's facts include those of -Wp, which in truth come after all others.
bool is_overruled(const Argument& macro, const Compile& compile) {
  const std::string name = macro.value.substr(0, macro.value.find_first_of("=("));
  return std::ranges::any_of(compile.arguments, [&](const Argument& other) {
    return other.effect == Effect::preprocessor && contains(other.value, name);
  });
}

// Clang calls itself GCC 4.
bool is_a_known_gcc(std::string_view predefined) {
  return std::ranges::any_of(std::views::iota(kOldestKnown, kNewestKnown + 1),
                             [&](int major) {
                               return contains(predefined,
                                               std::format("#define __GNUC__ {}\n", major));
                             }) &&
         !contains(predefined, "__clang__");
}

bool read_search_path(std::string_view report, const SliceOptions& options,
                      slicer::CompilerFacts& facts) {
  std::set<std::string_view> users;
  for (const std::string& folder : options.user_folders) users.insert(without_last_slashes(folder));
  bool listing = false;
  std::string_view duplicate;
  for (const std::string_view line : split(report, '\n')) {
    if (line == "End of search list.") return true;
    if (line.starts_with("ignoring duplicate directory")) duplicate = split(line, '"')[1];
    if (line.ends_with("duplicates a system directory"))
      users.erase(without_last_slashes(duplicate));
    if (line.ends_with("search starts here:")) {
      listing = true;
      facts.first_angled = facts.folders.size();
    } else if (listing) {
      const std::string_view folder = line.substr(1);
      facts.folders.push_back({std::string(folder), !users.contains(without_last_slashes(folder))});
    }
  }
  return false;
}

}  // namespace

Result<SliceOptions> slice_options(const Compile& compile) {
  if (compile.language != Language::c || compile.source.ends_with(".i"))
    return failure("it is not C source");
  if (compile.family != Family::gcc) return failure("the compiler is not GCC");
  if (compile.link_time_optimised) return failure("it has -flto");
  SliceOptions options;
  slicer::Request& request = options.request;
  request.source = compile.source;
  Compile maps;
  std::ranges::copy_if(compile.arguments, std::back_inserter(maps.arguments),
                       [](const Argument& one) {
                         return one.effect == Effect::macro_map || one.effect == Effect::file_map;
                       });
  request.quote_path = [maps](const std::string& path) {
    return mapped(maps, Effect::macro_map, path);
  };

  for (const Argument& argument : compile.arguments) {
    const auto& [effect, name, value, words] = argument;
    const std::string word = name + value;
    if (effect == Effect::embeds_place || effect == Effect::toolchain ||
        matches_any(kUnsliceable, word) || (effect == Effect::language && value == "cpp-output") ||
        (effect == Effect::preprocessor && contains(value, "-M")) ||
        (effect == Effect::macro &&
         (value.find_first_of("\n\r") != std::string::npos || is_overruled(argument, compile)))) {
      return failure("it has " + quoted(word));
    }

    if (word.ends_with("strict-aliasing") && word.starts_with("-f"))
      request.strict_aliasing = !word.starts_with("-fno-");

    if (effect == Effect::dependencies || effect == Effect::dependencies_in) {
      request.lists_files = true;
      options.lists_system_headers = !contains(name, "MMD");
    }
    request.checks_allocations |= matches_any(kAllocationWarnings, word);
    request.checks_packed_members &= word != "-Wno-address-of-packed-member";
    if (matches_any(kPackingWarnings, word)) request.checks_packed_members = true;
    options.phony_targets |= effect == Effect::phony_targets;
    if (concerns_outputs(effect) || matches_any(kPerUnit, word)) continue;
    options.checking.append_range(words);
    if (effect == Effect::macro) request.command_line += directive_for(argument);
    if (effect == Effect::include_file) request.forced_includes.push_back(value);
    if (name.empty() || effect == Effect::macro || effect == Effect::include_file ||
        effect == Effect::language)
      continue;
    options.probing.append_range(words);
    if (effect != Effect::include_folder) options.family.append_range(words);
    if (name == "-I" || name == "-iquote") options.user_folders.push_back(value);
  }
  if (const char* path = getenv("CPATH"); path != nullptr && *path != '\0') {
    for (const std::string_view folder : split(path, ':'))
      options.user_folders.emplace_back(folder.empty() ? "." : folder);
  }

  // Assembly text tells the line of each `asm`.
  request.describes_source = compile.debug_information || compile.to_assembly;
  return options;
}

Arguments words_for_slice_key(const Arguments& words) {
  Arguments rest = words;
  std::erase_if(rest, [](const std::string& word) {
    return word.starts_with("-D\t") || word.starts_with("-U\t");
  });
  return rest;
}

std::string facts_source() {
  std::string text;
  for (const auto& row : slicer::kBuiltins)
    text += std::format("#ifdef {0}\n{1}\"{0}\"\n#endif\n", row.name, kBuiltinMark);
  return text;
}

std::optional<slicer::CompilerFacts> read_facts(const Finished& probe,
                                                const SliceOptions& options) {
  slicer::CompilerFacts facts;
  if (probe.wait_status != 0 || !read_search_path(probe.err, options, facts)) return std::nullopt;
  int depth = 0;
  for (const std::string_view line : split(probe.out, '\n')) {
    if (line.starts_with(kBuiltinMark)) facts.builtins.emplace_back(split(line, '"')[1]);
    if (depth == 0 && (line.starts_with("#define ") || line.starts_with("#undef ")))
      facts.predefined.append(line).append("\n");
    // As in `# 1 "/usr/include/stdc-predef.h" 1 3`.
    const auto marker = split(line, '"');
    if (!line.starts_with("# ") || marker.size() != 3) continue;
    if (marker[2].starts_with(" 2")) --depth;
    if (!marker[2].starts_with(" 1") || depth++ > 0) continue;
    if (!facts.preinclude.empty()) return std::nullopt;
    facts.preinclude = name_of(marker[1]);
  }
  if (!is_a_known_gcc(facts.predefined)) return std::nullopt;
  return facts;
}

bool may_depend_on_whole_unit(std::string_view messages) {
  return std::ranges::any_of(kSurveyingWarnings,
                             [&](const char* one) { return contains(messages, one); });
}

}  // namespace mlwrap::gcc
