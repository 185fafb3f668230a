add_library(mlwrap_cache STATIC
  absences.cpp
  causes.cpp
  confirm.cpp
  dependency_file.cpp
  entry.cpp
  file_hashes.cpp
  harvest.cpp
  inputs.cpp
  layout.cpp
  loader_cache.cpp
  observations.cpp
  restore.cpp
  roots.cpp
  trace.cpp)
target_link_libraries(mlwrap_cache PUBLIC mlwrap_base)

add_compiler_module(mlwrap_trace mlwrap_trace tracer/hooks.cpp tracer/recorder.cpp)
target_compile_options(mlwrap_trace PRIVATE -fno-threadsafe-statics)
set_target_properties(mlwrap_trace PROPERTIES CXX_VISIBILITY_PRESET hidden)
