cmake_minimum_required(VERSION 4.4)
project(mlwrap VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "mlwrap needs GCC 16 or newer, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(BUILD_TESTING "Build the tests" ON)
option(MLWRAP_STATIC "Link the programs statically, so that they start quickly" ON)
# Most of a source's time, in the compiler and in the linter, goes to the same library templates.
option(CMAKE_UNITY_BUILD "Compile each target's sources as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
find_program(MLWRAP_PLUGIN_COMPILER gcc REQUIRED DOC "The GCC for which the plugin is built")
set(MLWRAP_SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/mlwrap)
set(MLWRAP_DATA_DIR ${PROJECT_BINARY_DIR}/share/mlwrap)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
include_directories(${PROJECT_SOURCE_DIR})

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_library(LMDB_LIBRARY liblmdb.a REQUIRED)
find_library(SODIUM_LIBRARY libsodium.a REQUIRED)
find_library(XXHASH_LIBRARY libxxhash.a REQUIRED)
find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
find_package(Threads REQUIRED)

add_library(mlwrap_quick_start INTERFACE)
if(MLWRAP_STATIC)
  # With its weak references left undefined, the start-up code no longer reads every unwind table.
  # The index of --eh-frame-hdr finds them when an exception is thrown.
  target_link_options(mlwrap_quick_start INTERFACE -static
    LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
endif()

# Libraries that are loaded into the compiler need no library but C's, and so load quickly.
function(add_compiler_module target file)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY ${MLWRAP_SUPPORT_DIR})
  target_compile_options(${target} PRIVATE -fno-rtti -fno-exceptions)
  target_link_options(${target} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed)
endfunction()

add_subdirectory(base)
add_subdirectory(cache)
add_subdirectory(predictor)
add_subdirectory(slicer)
add_subdirectory(integrations/gcc)
add_subdirectory(integrations/run)
add_subdirectory(integrations/xl)
add_subdirectory(remote)
add_subdirectory(report)
add_subdirectory(daemon)
add_subdirectory(wrapper)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
