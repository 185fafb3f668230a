add_library(mlwrap_gcc STATIC cache_call.cpp command_line.cpp response_files.cpp slicing.cpp)
target_link_libraries(mlwrap_gcc PUBLIC mlwrap_cache mlwrap_slicer)

add_compiler_module(mlwrap_pages mlwrap_pages huge_pages.cpp)

execute_process(COMMAND ${MLWRAP_PLUGIN_COMPILER} -print-file-name=plugin
  OUTPUT_VARIABLE plugin_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${plugin_folder}/include/gcc-plugin.h)
  message(WARNING "${MLWRAP_PLUGIN_COMPILER} has no plugin headers: no function can get a mode")
  return()
endif()

# A package manager that moves a compiler rewrites the paths in its headers but not in its programs,
# so only the compiler itself can tell how it was configured.
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${MLWRAP_PLUGIN_COMPILER} -v
  ERROR_VARIABLE about)
string(REGEX REPLACE ".*Configured with: ([^\n]*).*" "\\1" configuration "${about}")
file(CONFIGURE OUTPUT configuration.inc CONTENT "R\"text(@configuration@)text\"\n" @ONLY)

add_compiler_module(mlwrap_plugin mlwrap_gcc
  plugin/body_guards.cpp
  plugin/constant_branches.cpp
  plugin/dead_paths.cpp
  plugin/fingerprint.cpp
  plugin/function_run.cpp
  plugin/gates.cpp
  plugin/gimple_tree.cpp
  plugin/ledger.cpp
  plugin/locals.cpp
  plugin/measure.cpp
  plugin/option_guards.cpp
  plugin/phases.cpp
  plugin/plugin.cpp
  plugin/quoted_paths.cpp
  plugin/relations.cpp
  plugin/rtl_tree.cpp
  plugin/session.cpp
  plugin/statement_guards.cpp
  plugin/symbols.cpp
  plugin/tail_calls.cpp
  plugin/unrolling.cpp
  plugin/value_sets.cpp)
target_include_directories(mlwrap_plugin SYSTEM PRIVATE ${plugin_folder}/include)
target_include_directories(mlwrap_plugin PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(mlwrap_plugin PRIVATE MLWRAP_VERSION="${PROJECT_VERSION}")
set_target_properties(mlwrap_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
