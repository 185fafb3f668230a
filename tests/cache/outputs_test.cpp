// A hit writes what the compiler would have written, for this call.
#include <random>

#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct OutputCase {
  const char* name;
  const char* first;
  const char* second;
  // Whether the second call is served by the first.
  bool hits;
};

constexpr std::array kOutputCases{
    OutputCase{"AnotherOutput", "-o one.o", "-o out/two.o", true},
    OutputCase{"DefaultDependencyFile", "-MD -o one.o",
               "-MD -o ./out/a_name_so_long_that_lines_break_elsewhere.x.o", true},
    OutputCase{"NoOutputNamed", "-MMD -o one.o", "-MMD", true},
    OutputCase{"NamedFileAndTarget", "-MD -MP -MF one.d -MT one", "-MD -MP -MF out/two.d -MQ two",
               true},
    OutputCase{"AsTheKernelAsks", "-Wp,-MMD,one.d -o one.o", "-Wp,-MMD,out/.two.o.d -o out/two.o",
               true},
    OutputCase{"TargetPastTheDriver", "-Wp,-MD,f.d,-MT,t", "-Wp,-MD,f.d,-MT,t", true},
    OutputCase{"OtherTargetPastTheDriver", "-Wp,-MD,f.d,-MT,t", "-Wp,-MD,f.d,-MT,u", false},
    OutputCase{"TwoTargets", "-MD -MT x -MQ 'y$'", "-MD -MT x -MQ 'y$'", true},
    OutputCase{"TargetThatNeedsQuoting", "-MD -o one.o", "-MD -o 'o $#é.o'", false},
    OutputCase{"QuotedTargetAgain", "-MD -o 'o $#é.o'", "-MD -o 'o $#é.o'", true},
    OutputCase{"QuotedOrNot", "-MD -MT 'a b'", "-MD -MQ 'a b'", false},
    OutputCase{"PhonyOrNot", "-MD", "-MD -MP", false},
    OutputCase{"DependenciesOnStdoutForAPath", "-MD -MF - -o ./one.o", "-MD -MF - -o ./two.o",
               false},
    OutputCase{"DependenciesOnStdout", "-MD -MF - -o one.o", "-MD -MF - -o two.o", false},
    OutputCase{"DependenciesDiscarded", "-MD -MF /dev/null", "-MD -MF /dev/null", true},
    OutputCase{"Assembly", "-S -o one.s", "-S", true},
    OutputCase{"SplitDwarf", "-g -gsplit-dwarf", "-g -gsplit-dwarf", true},
    OutputCase{"SplitDwarfElsewhere", "-g -gsplit-dwarf", "-g -gsplit-dwarf -o out/b.o", false},
    OutputCase{"Coverage", "--coverage -frandom-seed=1", "--coverage -frandom-seed=1", true},
    OutputCase{"CoverageElsewhere", "-fprofile-arcs -frandom-seed=1",
               "-fprofile-arcs -frandom-seed=1 -o b.o", false},
    OutputCase{"StackUsageAndCallGraph", "-fstack-usage -fcallgraph-info",
               "-fstack-usage -fcallgraph-info", true},
    OutputCase{"StackUsageElsewhere", "-fstack-usage", "-fstack-usage -o b.o", false},
    OutputCase{"Listing", "-pipe -Wa,-al=list", "-pipe -Wa,-al=list", true},
    OutputCase{"AuxInfo", "-aux-info protos", "-aux-info protos", true},
    OutputCase{"OptimisationReport", "-fopt-info-all=report", "-fopt-info-all=report", false},
    OutputCase{"Warnings", "-Wall -H", "-Wall -H -o b.o", true},

    OutputCase{"LinkTimeOptimisation", "-flto -frandom-seed=1", "-flto -frandom-seed=1", true},
};

class OutputsTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    set("MLWRAP_POLICY", "exact");
    write("odd $#é.h", "int odd;");
    write("a.c",
          std::string("#include <stdio.h>\n#include \"odd $#é.h\"\nstatic int unused;") + kUnit);
  }
};

class SecondCallTest : public OutputsTest, public testing::WithParamInterface<OutputCase> {};

TEST_P(SecondCallTest, GetsItsOwnFiles) {
  const std::string compile =
      "find . -type f ! -name '*.[ch]' -delete; mkdir -p out; $W gcc -O2 -c a.c ";
  expect_as_plain(compile + GetParam().first);
  expect_as_plain(compile + GetParam().second);
  EXPECT_EQ(count("hits"), GetParam().hits ? 1 : 0) << sh("mlwrap explain a.c").out;
}

INSTANTIATE_TEST_SUITE_P(All, SecondCallTest, testing::ValuesIn(kOutputCases), kByName);

TEST_F(OutputsTest, DependencyLinesBreakWhereGccBreaksThem) {
  std::mt19937 random(1);
  std::string includes;
  for (int i = 0; i < 30; ++i) {
    const std::string name =
        std::string(1 + (random() % 40), 'h') + std::to_string(i) + (i % 7 == 0 ? " x.h" : ".h");
    write("tree/" + name, "");
    includes += "#include \"" + name + "\"\n";
  }
  write("tree/a.c", includes);
  for (int i = 0; i < 15; ++i) {
    const std::string root = std::string(1 + (random() % 30), 'r') + std::to_string(i);
    // Which of the equal headers also have equal times is an input, so the copy keeps the times.
    ok("cp -a tree " + root);
    expect_as_plain("$W gcc -MD -MP -c $PWD/" + root + "/a.c -o " +
                    std::string(1 + (random() % 80), 'o') + ".o");
  }
  EXPECT_EQ(count("hits"), 14);
}

TEST_F(OutputsTest, RestoredFileIsFreshAndTheCallersOwn) {
  ok("mlwrap gcc -c a.c; ln a.o other; echo mine >>a.o; touch -d 2020-01-01 a.o; touch -d "
     "2021-01-01 then");
  expect_as_plain("umask 077; $W gcc -c a.c");
  EXPECT_EQ(ok("test a.o -nt then; stat -c %h a.o; tail -c5 other"), "1\nmine\n");
  expect_as_plain("echo spoilt >>a.o; $W gcc -c a.c");
  EXPECT_EQ(count("hits"), 2);
}

TEST_F(OutputsTest, OutputThatIsALinkIsWrittenAsTheCompilerWould) {
  ok("mlwrap gcc -MD -S a.c");
  expect_as_plain("rm a.s; ln -s real.s a.s; $W gcc -MD -S a.c");
  expect_as_plain("rm a.s; echo old >a.d; ln a.d twin.d; $W gcc -MD -S a.c");
  expect_as_plain("$W gcc -MD -S a.c -o nowhere/a.s");
  EXPECT_EQ(count("not_looked_up"), 3);
}

TEST_F(OutputsTest, DependenciesByVariableAreLeftToTheCompiler) {
  expect_as_plain("for i in 1 2; do DEPENDENCIES_OUTPUT=deps $W gcc -c a.c; done");
  EXPECT_EQ(count("bypasses"), 2);
}

TEST_F(OutputsTest, ScriptThatLogsItsCallsDoesNotRunForAHit) {
  write("cc", "#!/bin/sh\necho \"$*\" >>../calls\nexec gcc \"$@\"");
  EXPECT_EQ(ok("chmod +x cc; mlwrap ./cc -c a.c; mlwrap ./cc -c a.c; grep -c 'a\\.c' ../calls"),
            "1\n");
}

}  // namespace
}  // namespace mlwrap
