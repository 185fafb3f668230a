// Compilers other than the GCC that mlwrap was built with.
#include <set>

#include "base/compiler_names.h"
#include "base/text.h"
#include "integrations/gcc/plugin/passes.h"
#include "integrations/gcc/slicing.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class OtherGccTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    set("MLWRAP_POLICY", "fast");
    set("MLWRAP_PLUGINS", "");
  }

  // Debian's GCC, which gives the answer in place of its own to that question.
  void write_gcc_that_answers(const std::string& question, const std::string& answer) {
    write("odd-gcc", "#!/bin/bash\n[[ $1 != " + question + " ]] || { " + answer +
                         "; exit; }\nexec /usr/bin/gcc-12 \"$@\"\n");
    ok("chmod +x odd-gcc");
  }
};

TEST_F(OtherGccTest, ActsAsFullUntilItsPluginIsBuiltOnce) {
  expect_as_plain("for i in 1 2 3 4; do $W gcc-12 -O2 -DN=$i -c a.c -o $i.o | cat & done; wait");
  EXPECT_EQ(count("no_plugin"), 4);
  ok("until [ -e $MLWRAP_DIR/plugins/gcc-12-*/mlwrap_gcc.so ]; do test ! -e "
     "$MLWRAP_DIR/plugins/*.log; sleep 0.2; done");
  ok("mlwrap gcc-12 -O2 -c a.c; mlwrap daemon stop; mlwrap gcc-12 -O2 -c a.c; mlwrap g++-12 -O3 -c "
     "a.c");
  EXPECT_EQ(count("tuned"), 2);
  EXPECT_EQ(count("hits"), 1);
  EXPECT_EQ(ok("ls -d $MLWRAP_DIR/plugins/gcc-* | wc -l"), "1\n");

  set("MLWRAP_BUILD_PLUGIN", "never");
  ok("rm -r $MLWRAP_DIR/plugins; mlwrap gcc-12 -O2 -c a.c; mlwrap gcc-12 -O1 -c a.c");
  EXPECT_EQ(count("hits"), 2) << "the plugin is no input";
  EXPECT_EQ(count("retries"), 0);
}

TEST_F(OtherGccTest, OldestGccCanCompileItsOwnPlugin) {
  write("integrations/gcc/configuration.h",
        "#define MLWRAP_GCC_CONFIGURATION \"\"\n#define MLWRAP_VERSION \"\"");
  ok("S=$BUILD/share/mlwrap/source; g++-11 -std=c++20 -fsyntax-only -I. -I$S -isystem $(gcc-11 "
     "-print-file-name=plugin)/include $S/plugin.cpp");
}

TEST_F(OtherGccTest, StoppingTheDaemonEndsTheBuildOfThePlugin) {
  ok("mlwrap gcc-12 -O2 -c a.c; until pgrep -f \"$MLWRAP_DIR/plugins/[d]raft\"; do sleep 0.05; "
     "done; mlwrap daemon stop");
  ok("timeout 5 sh -c 'while pgrep -f \"$MLWRAP_DIR/plugins/[d]raft\"; do sleep 0.05; done'");
  EXPECT_EQ(ok("ls $MLWRAP_DIR/plugins"), "build.lock\n");
}

TEST_F(OtherGccTest, BuildThatFailsIsNotRepeatedAndDoctorTellsOfIt) {
  write("plugin/include/gcc-plugin.h", "#include <gmp_is_missing.h>");
  write_gcc_that_answers("-print-file-name=plugin", "echo $PWD/plugin");
  set("MLWRAP_BUILD_PLUGIN", "always");
  const std::string compile_and_stamp =
      "mlwrap daemon stop; mlwrap ./odd-gcc -O2 -DN=$$ -c a.c; stat -c %y "
      "$MLWRAP_DIR/plugins/*.log";
  EXPECT_EQ(ok(compile_and_stamp), ok(compile_and_stamp));
  const Finished doctor = sh("mlwrap doctor ./odd-gcc");
  EXPECT_EQ(doctor.status(), 1);
  EXPECT_THAT(doctor.out,
              testing::ContainsRegex(
                  "could not be built; see .*log\n.*apt-get install g\\+\\+ libgmp-dev"));
}

TEST_F(OtherGccTest, DoctorNamesThePackageWithTheHeaders) {
  write_gcc_that_answers("-print-file-name=plugin", "echo plugin");
  EXPECT_THAT(sh("mlwrap doctor ./odd-gcc").out,
              HasSubstr("sudo apt-get install gcc-12-plugin-dev\n"));
}

TEST_F(OtherGccTest, UnknownVersionGetsNeitherPluginNorSlice) {
  write_gcc_that_answers("-v", "printf '\\ngcc version 99.1.0\\n' >&2");
  set("MLWRAP_BUILD_PLUGIN", "always");
  ok("mlwrap ./odd-gcc -O2 -c a.c; mlwrap ./odd-gcc -O2 -c a.c; test ! -e $MLWRAP_DIR/plugins");
  EXPECT_EQ(count("rewritten"), 1);
  EXPECT_EQ(count("hits"), 1);
  EXPECT_TRUE(gcc::read_facts({0, "#define __GNUC__ 12\n", "End of search list."}, {}));
  EXPECT_FALSE(gcc::read_facts({0, "#define __GNUC__ 99\n", "End of search list."}, {}));
}

using PassListTest = Sandbox;

TEST_F(PassListTest, NamesOnlyPassesThatTheCompilerHasAndEachOnce) {
  const int major = std::stoi(ok("gcc -dumpversion"));
  const std::string passes =
      ok("echo 'void f(void) {}' | gcc -O2 -fdump-passes -S -x c - -o /dev/null 2>&1");
  const bool is_x86 = ok("gcc -dumpmachine").starts_with("x86_64");
  std::set<std::string_view> seen;
  for (const plugin::PassRow& row : plugin::kPasses) {
    if (!row.holds_for(major) || (!is_x86 && row.property == Property::stv)) continue;
    EXPECT_TRUE(contains(passes, " " + std::string(row.name) + " ")) << row.name;
    EXPECT_TRUE(seen.insert(row.name).second) << row.name;
  }
}

using ClangTest = Sandbox;

TEST_F(ClangTest, HitsAreRightAndNeverStale) {
  write("late/a.h", "#define N 1");
  write("a.c",
        "#include <stdio.h>\n#include <a.h>\n#if __has_include(\"b.h\")\n#warning b\n#endif\nint "
        "f(void) { return N; }");
  const std::string compile =
      "mkdir -p early; $W clang-22 -O2 -g -MD -Iearly -Ilate --target=x86_64-linux-gnu -c a.c";
  int rounds = 0;
  for (const char* change :
       {"true", "echo '#define N 2' >late/a.h", "echo '#define N 3' >early/a.h", "touch b.h"}) {
    ok(change);
    expect_as_plain(compile);
    expect_as_plain("rm a.o a.d; " + compile);
    EXPECT_EQ(count("hits"), ++rounds) << ok("mlwrap explain a.c");
  }
  for (const char* output : {"b.o", "c.o"})
    expect_as_plain(std::string("$W clang-22 -frecord-command-line -Ilate -c a.c -o ") + output);
  expect_as_plain(
      "ln -s /usr/bin/clang-22 cc; MLWRAP_POLICY=fast $W ./cc -O2 -Ilate -S a.c; rm cc");
  write("a.c", "const char* made = __TIME__;");
  ok("mlwrap clang-22 -c a.c");
  EXPECT_EQ(count("uses_clock"), 1);
  EXPECT_EQ(count("retries"), 0);
}

TEST(CompilerNames, AreKnownWithTargetAndVersion) {
  for (const char* name : {"cc", "g++-12", "aarch64-linux-gnu-gcc-12.2"})
    EXPECT_EQ(family_named(name), Family::gcc) << name;
  for (const char* name : {"xlc", "xlC_r", "xlc++128_r7", "xlc128", "cc_r"})
    EXPECT_EQ(family_named(name), Family::xl) << name;
  EXPECT_EQ(family_named("clang++-22"), Family::clang);
  for (const char* name :
       {"", "12", "-", "_r", "cc1", "gcc-ar", "gcc-ar-12", "yacc", "clang-tidy-22", "c++filt"})
    EXPECT_EQ(family_named(name), std::nullopt) << name;
}

}  // namespace
}  // namespace mlwrap
