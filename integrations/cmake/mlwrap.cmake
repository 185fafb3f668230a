# Compiles C, C++ and assembly through mlwrap. Include it before the first target, or give it as
# the toolchain file. A launcher that is already set stays.
find_program(MLWRAP_PROGRAM mlwrap HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin" NO_CMAKE_FIND_ROOT_PATH)
mark_as_advanced(MLWRAP_PROGRAM)
if(NOT MLWRAP_PROGRAM)
  message(STATUS "mlwrap is not installed, so the compiler runs without it")
  return()
endif()

foreach(mlwrap_language C CXX ASM)
  # With -flto, the optimiser runs in the link.
  foreach(mlwrap_tool COMPILER LINKER)
    if(NOT CMAKE_${mlwrap_language}_${mlwrap_tool}_LAUNCHER)
      set(CMAKE_${mlwrap_language}_${mlwrap_tool}_LAUNCHER "${MLWRAP_PROGRAM}")
    endif()
  endforeach()
endforeach()
