add_library(mlwrap_slicer STATIC
  bindings.cpp
  hash.cpp
  inspection.cpp
  names.cpp
  overlay.cpp
  preprocessor/condition.cpp
  preprocessor/expander.cpp
  preprocessor/file.cpp
  preprocessor/lexer.cpp
  preprocessor/macros.cpp
  preprocessor/outline.cpp
  preprocessor/pragmas.cpp
  preprocessor/questions.cpp
  preprocessor/sources.cpp
  preprocessor/walker.cpp
  reader.cpp
  selection.cpp
  shelf.cpp
  slicer.cpp
  summary.cpp)
target_link_libraries(mlwrap_slicer PUBLIC mlwrap_base PRIVATE ${XXHASH_LIBRARY})

add_compiler_module(mlwrap_overlay mlwrap_overlay overlay/hooks.cpp)
set_target_properties(mlwrap_overlay PROPERTIES CXX_VISIBILITY_PRESET hidden)
