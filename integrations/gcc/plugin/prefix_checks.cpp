#include "integrations/gcc/plugin/prefix_checks.h"

#include "integrations/gcc/plugin/quoted_paths.h"

#include "integrations/gcc/plugin/front_end.h"

namespace mlwrap::plugin {
namespace {

struct StartingState {
  std::unordered_set<cpp_hashnode*> macros;
  std::string warnings;
};

StartingState& starting_state() {
  static StartingState state;
  return state;
}

// As in <built-in> and <command-line>.
bool is_before_any_source() {
  const char* file = LOCATION_FILE(input_location);
  return file == nullptr || file[0] == '<' || std::string_view(file).ends_with("/stdc-predef.h");
}

std::string warning_levels() {
  std::string levels;
  for (unsigned i = 0; i < cl_options_count; ++i) {
    cl_option_state state{};
    if ((cl_options[i].flags & CL_WARNING) != 0 &&
        get_option_state(&global_options, static_cast<int>(i), &state))
      levels.append(static_cast<const char*>(state.data), state.size);
  }
  return levels;
}

bool includes_itself() {
  for (size_t i = 0; i < LINEMAPS_ORDINARY_USED(line_table); ++i) {
    const line_map_ordinary* map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
    if (map->reason == LC_ENTER && !MAIN_FILE_P(map) &&
        strcmp(ORDINARY_MAP_FILE_NAME(map), main_input_filename) == 0)
      return true;
  }
  return false;
}

}  // namespace

void watch_for_prefix() {
  const auto install = [](void*, void*) {
    cpp_callbacks* callbacks = cpp_get_callbacks(parse_in);
    if (pch_file == nullptr || callbacks->define != nullptr) return;
    starting_state().warnings = warning_levels();
    callbacks->define = [](cpp_reader*, location_t, cpp_hashnode* macro) {
      if (is_before_any_source()) starting_state().macros.insert(macro);
    };
    callbacks->undef = [](cpp_reader*, location_t, cpp_hashnode* macro) {
      if (is_before_any_source()) starting_state().macros.erase(macro);
    };
  };
  register_callback("mlwrap_gcc", PLUGIN_START_UNIT, install, nullptr);
}

std::string objection_to_prefix() {
  if (pch_file == nullptr) return includes_itself() ? "the source includes itself" : "";
  // Loading defines them again.
  for (cpp_hashnode* macro : starting_state().macros) {
    if (!cpp_macro_p(macro))
      return std::string("they undefine ") + reinterpret_cast<const char*>(NODE_NAME(macro));
  }
  if (warning_levels() != starting_state().warnings) return "they switch a warning on";
  if (was_quoted(main_input_filename)) return "they name the main file";
  const bool lingers =
      maximum_field_alignment != static_cast<unsigned>(initial_max_fld_align) * BITS_PER_UNIT ||
      visibility_options.inpragma != 0 || current_optimize_pragma != NULL_TREE ||
      current_target_pragma != NULL_TREE;
  return lingers ? "they leave a pragma in force" : "";
}

}  // namespace mlwrap::plugin
