find_package(GTest REQUIRED)

add_executable(waiving_cc EXCLUDE_FROM_ALL support/waiving_cc.cpp)
target_link_libraries(waiving_cc PRIVATE mlwrap_wrapper)
set_target_properties(waiving_cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(mlwrap_tests EXCLUDE_FROM_ALL support/sandbox.cpp ${test_sources})
# The tests spend their time in the compiler, not in their own code.
target_compile_options(mlwrap_tests PRIVATE -O0)
cmake_path(GET MLWRAP_PLUGIN_COMPILER PARENT_PATH compiler_folder)
target_compile_definitions(mlwrap_tests PRIVATE COMPILER_FOLDER="${compiler_folder}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(mlwrap_tests PRIVATE mlwrap_wrapper mlwrap_daemon GTest::gmock_main)
add_dependencies(mlwrap_tests waiving_cc)

include(GoogleTest)
gtest_discover_tests(mlwrap_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 180)
