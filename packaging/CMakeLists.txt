# The build folder has the layout of an installation, in which the program finds all else.
configure_file(../integrations/cmake/mlwrap.cmake ${MLWRAP_DATA_DIR}/mlwrap.cmake COPYONLY)
configure_file(../integrations/make/mlwrap.mk ${MLWRAP_DATA_DIR}/mlwrap.mk COPYONLY)
file(MAKE_DIRECTORY ${MLWRAP_SUPPORT_DIR}/bin)
foreach(name cc c++ gcc g++)
  file(CREATE_LINK ../../../bin/mlwrap ${MLWRAP_SUPPORT_DIR}/bin/${name} SYMBOLIC)
endforeach()

add_custom_command(OUTPUT mlwrap.1.gz DEPENDS mlwrap
  COMMAND mlwrap help --man > mlwrap.1 COMMAND gzip -9nf mlwrap.1)
add_custom_target(mlwrap_man_page ALL DEPENDS mlwrap.1.gz)

install(TARGETS mlwrap DESTINATION bin)
install(TARGETS mlwrapd mlwrap-courier mlwrap_mirror mlwrap_overlay mlwrap_pages mlwrap_run
  mlwrap_trace DESTINATION lib/mlwrap)
if(TARGET mlwrap_plugin)
  install(TARGETS mlwrap_plugin DESTINATION lib/mlwrap)
endif()
install(DIRECTORY ${MLWRAP_SUPPORT_DIR}/bin DESTINATION lib/mlwrap)
install(DIRECTORY ${MLWRAP_DATA_DIR} DESTINATION share)
install(FILES ../predictor/default_model.json ../integrations/ci/gitlab.yml DESTINATION share/mlwrap)
install(FILES mlwrap.service DESTINATION lib/systemd/user)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mlwrap.1.gz DESTINATION share/man/man1)
install(FILES completions/mlwrap.bash DESTINATION share/bash-completion/completions RENAME mlwrap)
install(FILES completions/_mlwrap DESTINATION share/zsh/vendor-completions)
install(FILES completions/mlwrap.fish DESTINATION share/fish/vendor_completions.d)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE copyright DESTINATION share/doc/mlwrap)
install(DIRECTORY ../docs DESTINATION share/doc/mlwrap)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The mlwrap project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler wrapper and cache that also makes the misses fast")
set(CPACK_PACKAGE_DESCRIPTION "mlwrap restores what it has compiled before. On a miss, GCC reads only the
declarations that a unit uses, and runs only the passes that a function needs.")
set(CPACK_PACKAGE_FILE_NAME mlwrap-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "g++, gcc-12-plugin-dev | gcc-13-plugin-dev | gcc-14-plugin-dev | gcc-15-plugin-dev | gcc-16-plugin-dev | gcc-11-plugin-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "linux-perf, valgrind")
include(CPack)
