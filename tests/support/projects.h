// One small program, with a description for each build system.
#pragma once

#include "tests/support/sandbox.h"

namespace mlwrap {

class ProjectSandbox : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    write("main.cc", R"(extern "C" int total(const int*, int);
      int main(int count, char**) { int values[] = {1, count}; return total(values, 2) != 6; })");
    write(
        "Makefile",
        "CFLAGS = -O2\nCXXFLAGS = -O2\napp: a.o main.o; $(CXX) $^ -o $@\nclean:; rm -f *.o app\n");
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.28)
      project(app C CXX)
      set(CMAKE_CXX_STANDARD 20)
      add_compile_options(-O2)
      if(EXTRA)
        include(${EXTRA})
      endif()
      add_executable(app a.c main.cc))");
    write("meson.build",
          "project('app', 'c', 'cpp', default_options: 'buildtype=release')\nexecutable('app', "
          "'a.c', 'main.cc')");
    set("MLWRAP_POLICY", "fast");
  }
};

}  // namespace mlwrap
