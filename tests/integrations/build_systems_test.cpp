#include "tests/support/projects.h"

namespace mlwrap {
namespace {

struct SystemCase {
  const char* name;
  const char* configure;
  // Starts from clean, and leaves ./app.
  const char* build;
};

constexpr const char* kNinja = "ninja -t clean; ninja";

// clang-format off
constexpr auto kSystemCases = std::to_array<SystemCase>({
    {"MakeVariables", "", "make clean; make CC='mlwrap gcc' CXX='mlwrap g++'"},
    {"MakeInclude", "echo include $BUILD/share/mlwrap/mlwrap.mk >>Makefile", "make clean; make"},
    {"Links", "", "make clean; PATH=$BUILD/lib/mlwrap/bin:$PATH make"},
    {"RunMake", "", "make clean; mlwrap run -- make -j2"},
    {"RunWithoutDashes", "", "make clean; mlwrap run -q --report r.html make -j2"},
    {"RunBesideTheLauncher", "", "make clean; mlwrap run -- make CC='mlwrap gcc'"},
    {"RunBesideLinks", "", "make clean; PATH=$BUILD/lib/mlwrap/bin:$PATH mlwrap run -- make"},
    {"RunAutotools",
     R"(echo 'AC_INIT([app], [1]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC AC_PROG_CXX AC_CONFIG_FILES([Makefile]) AC_OUTPUT' | sed 's/ A[CM]_/\n&/g' >configure.ac
        printf 'bin_PROGRAMS = app\napp_SOURCES = a.c main.cc\n' >Makefile.am; autoreconf -i; mlwrap run -- ./configure)",
     "make clean; mlwrap run -- make"},
    {"CMakeLauncher", "cmake -G Ninja . -DCMAKE_C_COMPILER_LAUNCHER=mlwrap -DCMAKE_CXX_COMPILER_LAUNCHER=mlwrap", kNinja},
    {"CMakeInclude", "rm Makefile; cmake . -DEXTRA=$BUILD/share/mlwrap/mlwrap.cmake", "make clean; make"},
    {"CMakeToolchain", "cmake -G Ninja . --toolchain $BUILD/share/mlwrap/mlwrap.cmake", kNinja},
    {"RunConfiguredCMake", "cmake -G Ninja .", "ninja -t clean; mlwrap run -- cmake --build .; ninja | grep 'no work'"},
    {"Meson", "CC='mlwrap gcc' CXX='mlwrap g++' meson setup out; ln -s out/app .", "ninja -C out -t clean; meson compile -C out"},
    {"RunMeson", "meson setup out; ln -s out/app .", "ninja -C out -t clean; mlwrap run -- meson compile -C out"},
});
// clang-format on

class BuildSystemTest : public ProjectSandbox, public testing::WithParamInterface<SystemCase> {};

TEST_P(BuildSystemTest, TunesAndThenHits) {
  ok(GetParam().configure);
  const std::string build = std::string("mlwrap stats --zero; ") + GetParam().build + "; ./app";
  ok(build);
  EXPECT_EQ(count("tuned"), 2) << ok("mlwrap stats");
  ok(build);
  EXPECT_EQ(count("hits"), 2) << ok("mlwrap stats");
  EXPECT_EQ(count("misses"), 0);
}

INSTANTIATE_TEST_SUITE_P(All, BuildSystemTest, testing::ValuesIn(kSystemCases), kByName);

using ModulesTest = Sandbox;

TEST_F(ModulesTest, UnitThatHasAModuleIsPassedThrough) {
  write("a.cc", "export module a;");
  write("map", "$root .\na a.gcm\n");
  ok("mlwrap g++ -std=c++20 -fmodules-ts -fmodule-mapper=map -c a.cc; mlwrap g++ -std=c++20 "
     "-fmodules-ts -c a.cc");
  EXPECT_EQ(count("unsupported_option"), 2);
}

// Runs the scripts of a CI file twice, each time in a fresh checkout with the saved state.
class CiTest : public ProjectSandbox {
 protected:
  void expect_second_job_to_hit(const std::string& job, const std::string& state) {
    ok("cd ..; cmake --install $BUILD --prefix mlwrap-1 >/dev/null; tar -cf mlwrap.tar mlwrap-1; "
       "rm -r mlwrap-1; cp -a project checkout");
    const std::string run = "PATH=${PATH#*:}; unset MLWRAP_DIR; " + job +
                            " 2>&1; ./app; test -z \"$(pgrep -f \"mlwrap[d] $(dirname $PWD)\")\"; "
                            "tar -cPf ../saved.tar " +
                            state + "; rm -r " + state;
    EXPECT_THAT(ok(run), HasSubstr("0 hits and 2 misses (2 tuned)"));
    EXPECT_THAT(ok("rm -r ./*; cp -r ../checkout/* .; tar -xPf ../saved.tar; " + run),
                HasSubstr("2 hits and 0 misses"));
  }
};

TEST_F(CiTest, GitHubActionKeepsTheCache) {
  expect_second_job_to_hit(
      "/usr/bin/python3 $SOURCE/tests/support/ci_runner.py github "
      "$SOURCE/integrations/ci/github/action.yml file://$PWD/../mlwrap.tar make",
      "$PWD.temp/mlwrap-state");
  ok("test -s $PWD.temp/mlwrap-report.html");
}

TEST_F(CiTest, GitLabTemplateKeepsTheCache) {
  expect_second_job_to_hit(
      "/usr/bin/python3 $SOURCE/tests/support/ci_runner.py gitlab "
      "$SOURCE/integrations/ci/gitlab.yml ../mlwrap.tar 'mlwrap run -- make'",
      ".mlwrap");
  ok("test -s mlwrap-report.html");
}

}  // namespace
}  // namespace mlwrap
