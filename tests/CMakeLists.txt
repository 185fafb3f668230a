find_package(GTest REQUIRED)

add_executable(waiving_cc EXCLUDE_FROM_ALL support/waiving_cc.cpp)
target_link_libraries(waiving_cc PRIVATE mlwrap_base)
set_target_properties(waiving_cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# It is dynamic, as XL is, so that the tracer sees into it.
add_executable(xl_stand_in EXCLUDE_FROM_ALL support/xl_stand_in.cpp)
target_link_libraries(xl_stand_in PRIVATE mlwrap_base)
target_compile_options(xl_stand_in PRIVATE -O0)
target_link_options(xl_stand_in PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(xl_stand_in PROPERTIES
  OUTPUT_NAME xlc RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
foreach(name xlC xlc_r)
  file(CREATE_LINK xlc ${PROJECT_BINARY_DIR}/tests/${name} SYMBOLIC)
endforeach()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(mlwrap_tests EXCLUDE_FROM_ALL fuzz/targets.cpp support/sandbox.cpp ${test_sources})
# The tests spend their time in the compiler, not in their own code.
target_compile_options(mlwrap_tests PRIVATE -O0)
cmake_path(GET MLWRAP_PLUGIN_COMPILER PARENT_PATH compiler_folder)
target_compile_definitions(mlwrap_tests PRIVATE COMPILER_FOLDER="${compiler_folder}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(mlwrap_tests PRIVATE mlwrap_wrapper mlwrap_daemon GTest::gmock_main)
add_dependencies(mlwrap_tests waiving_cc xl_stand_in)

include(GoogleTest)
gtest_discover_tests(mlwrap_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 180)
