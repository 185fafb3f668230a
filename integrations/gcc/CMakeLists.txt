add_library(mlwrap_gcc STATIC
  cache_call.cpp command_line.cpp farming.cpp plugin_builder.cpp prefixes.cpp
  response_files.cpp slicing.cpp)
target_link_libraries(mlwrap_gcc PUBLIC mlwrap_cache mlwrap_slicer)

add_compiler_module(mlwrap_pages mlwrap_pages huge_pages.cpp)

set(plugin_sources
  ../../predictor/relations.cpp
  plugin/body_guards.cpp
  plugin/constant_branches.cpp
  plugin/dead_paths.cpp
  plugin/fatal_warnings.cpp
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
  plugin/prefix_checks.cpp
  plugin/quoted_paths.cpp
  plugin/rtl_tree.cpp
  plugin/session.cpp
  plugin/statement_guards.cpp
  plugin/symbols.cpp
  plugin/tail_calls.cpp
  plugin/unrolling.cpp
  plugin/value_sets.cpp)

# The source is installed too, to be built for other compilers.
add_custom_target(mlwrap_plugin_source ALL
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DTO=${MLWRAP_DATA_DIR}/source
    "-DSOURCES=${plugin_sources}" -P copy_source.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

execute_process(COMMAND ${MLWRAP_PLUGIN_COMPILER} -print-file-name=plugin
  OUTPUT_VARIABLE plugin_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${MLWRAP_PLUGIN_COMPILER} -v
  ERROR_VARIABLE about)
string(REGEX REPLACE ".*gcc version ([0-9]+).*" "\\1" major "${about}")
file(STRINGS versions.h newest REGEX "int kNewestKnown")
string(REGEX MATCH "[0-9]+" newest "${newest}")
if(NOT EXISTS ${plugin_folder}/include/gcc-plugin.h OR major GREATER newest)
  message(WARNING "${MLWRAP_PLUGIN_COMPILER} has no plugin headers, or is too new: "
    "no plugin is built now")
  return()
endif()

# See `PluginBuilder::build`.
string(REGEX REPLACE ".*Configured with: ([^\n]*).*" "\\1" configuration "${about}")
file(CONFIGURE OUTPUT configuration.h
  CONTENT "#define MLWRAP_GCC_CONFIGURATION R\"text(@configuration@)text\"\n" @ONLY)

add_compiler_module(mlwrap_plugin mlwrap_gcc ${plugin_sources})
target_compile_options(mlwrap_plugin PRIVATE -fno-access-control)
target_include_directories(mlwrap_plugin SYSTEM PRIVATE ${plugin_folder}/include)
target_include_directories(mlwrap_plugin PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(mlwrap_plugin PRIVATE MLWRAP_VERSION="${PROJECT_VERSION}")
# That is as much as GCC 11 can compile.
set_target_properties(mlwrap_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden CXX_STANDARD 20)
