add_library(mlwrap_gcc STATIC command_line.cpp response_files.cpp)
target_link_libraries(mlwrap_gcc PUBLIC mlwrap_base)

# Libraries that are loaded into the compiler need no library but C's, and so load quickly.
function(add_compiler_module target file)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY ${MLWRAP_SUPPORT_DIR})
  target_compile_options(${target} PRIVATE -fno-rtti -fno-exceptions)
  target_link_options(${target} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed)
endfunction()

add_compiler_module(mlwrap_pages mlwrap_pages huge_pages.cpp)

execute_process(COMMAND ${MLWRAP_PLUGIN_COMPILER} -print-file-name=plugin
  OUTPUT_VARIABLE plugin_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${plugin_folder}/include/gcc-plugin.h)
  message(WARNING "${MLWRAP_PLUGIN_COMPILER} has no plugin headers: no function can get a mode")
  return()
endif()

add_compiler_module(mlwrap_plugin mlwrap_gcc
  plugin/body_guards.cpp
  plugin/constant_branches.cpp
  plugin/gates.cpp
  plugin/locals.cpp
  plugin/measure.cpp
  plugin/option_guards.cpp
  plugin/plugin.cpp
  plugin/session.cpp
  plugin/statement_guards.cpp
  plugin/symbols.cpp
  plugin/tail_calls.cpp
  plugin/value_sets.cpp)
target_include_directories(mlwrap_plugin SYSTEM PRIVATE ${plugin_folder}/include)
target_compile_definitions(mlwrap_plugin PRIVATE MLWRAP_VERSION="${PROJECT_VERSION}")
set_target_properties(mlwrap_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
