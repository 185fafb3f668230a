// Every way to call the compiler ends as it does without mlwrap.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct Case {
  const char* name;
  const char* script;
  // The count that the call must raise.
  const char* counted_as;
};

constexpr std::array kCases{
    Case{"Link", "$W gcc main.c -o program", "link"},
    Case{"Version", "$W gcc --version", "query"},
    Case{"PrintFileName", "$W gcc -print-file-name=libc.so", "query"},
    Case{"DryRun", "$W gcc -### -S a.c", "query"},
    Case{"Preprocess", "$W gcc -E a.c", "preprocess"},
    Case{"DependenciesOnly", "$W gcc -MM a.c", "preprocess"},
    Case{"SyntaxOnly", "$W gcc -fsyntax-only -c a.c", "preprocess"},
    Case{"SeveralSources", "$W gcc -O2 -c a.c main.c", "not_one_source"},
    Case{"NoSource", "$W gcc -c", "not_one_source"},
    Case{"Header", "cp a.c a.h; $W gcc -c a.h -o /tmp/../$PWD/a.gch; rm a.gch", "other_language"},
    Case{"Stdin", "$W gcc -O2 -x c -c - -o a.o <a.c", "special_file"},
    Case{"Fifo", "mkfifo p.c; cat a.c >p.c & $W gcc -O2 -c p.c; rm p.c", "special_file"},
    Case{"Stdout", "$W gcc -O2 -S a.c -o -", "special_file"},
    Case{"NullOutput", "$W gcc -O2 -c a.c -o /dev/null; test -c /dev/null", "special_file"},
    Case{"NullSource", "$W gcc -x c -c /dev/null -o a.o", "special_file"},
    Case{"OutputIsTheSource", "$W gcc -c a.c; $W gcc -c a.c -o ./a.c", "special_file"},
    Case{"Dump", "$W gcc -O2 -fdump-tree-optimized -c a.c", "unsupported_option"},
    Case{"DependenciesByVariable", "SUNPRO_DEPENDENCIES=a.d $W gcc -c a.c", "unsupported_option"},
    Case{"Modules", "$W g++ -fmodules-ts -x c++ -c a.c", "unsupported_option"},
    Case{"SaveTemps", "$W gcc -O2 -save-temps -c a.c", "unsupported_option"},
    Case{"OptionLacksItsValue", "$W gcc -c a.c -I", "unsupported_option"},
    Case{"MissingResponseFile", "$W gcc -c a.c @nowhere", "unsupported_option"},
    Case{"NoOutputNamed", "mkdir sub; cp a.c sub/b.c; $W gcc -O2 -c sub/b.c", "misses"},
    Case{"JoinedOutput", "$W gcc -O2 -c a.c -ob.o", "misses"},
    Case{"LongOutput", "$W gcc -O2 --compile a.c --output=b.o", "misses"},
    Case{"Assembly", "$W gcc -O2 -S a.c", "misses"},
    Case{"DebugInformation", "$W gcc -O2 -g3 -frecord-gcc-switches -c a.c", "misses"},
    Case{"VerboseAssembly", "$W gcc -O2 -S -fverbose-asm a.c", "misses"},
    Case{"LanguageBefore", "cp a.c a.txt; $W gcc -O2 -x c++ -c a.txt", "misses"},
    Case{"LanguageAfter", "$W gcc -O2 -c a.c -x c++", "misses"},
    Case{"Preprocessed", "gcc -E a.c -o a.i; $W gcc -O2 -c a.i", "misses"},
    Case{"AssemblySource", "gcc -S a.c; cp a.s b.S; $W gcc -c a.s; $W gcc -c b.S", "misses"},
    Case{"Cxx", "cp a.c a.cc; $W g++ -O2 -g -c a.cc", "misses"},
    Case{"LinkTimeOptimisation", "$W gcc -O2 -flto -frandom-seed=1 -c a.c", "misses"},
    Case{"ResponseFiles",
         R"(echo "-c '-o' b\ c.o @inner" >outer; echo '"a.c" -O2' >inner; $W gcc @outer)",
         "misses"},
    Case{"ValuesThatLookLikeMore",
         "touch ./-E x.c; $W gcc -include x.c -I -E -Xassembler -W -c a.c", "misses"},
    Case{"LastOptionWins", "$W gcc -O2 -O0 -g -g0 -flto -fno-lto -c a.c", "misses"},
    Case{"UnknownOption", "$W gcc -fno-such-thing -c a.c", "failed"},
    Case{"MissingSource", "$W gcc -O2 -c nowhere.c", "failed"},
    Case{"SyntaxErrorBesideAnOldObject", "gcc -c a.c; echo '}' >>a.c; $W gcc -O2 -c a.c", "failed"},
    Case{"Umask", "umask 027; $W gcc -O2 -c a.c", "misses"},
    Case{"WrapperTwice", "$W $W gcc -O2 -c a.c", "misses"},
    Case{"LinkWithTheCompilersName",
         "mkdir ../links$W; ln -s $(which ${W:-gcc}) ../links$W/gcc; PATH=$PWD/../links$W:$PATH "
         "gcc -O2 -c a.c",
         "misses"},
    Case{"Sarif",
         "$W gcc -O2 -fdiagnostics-format=sarif-stderr -c a.c 2>&1 | grep -c plugin || true",
         "unsupported_option"},
    Case{"CrossPrefix", "ln -s $GCC arm-none-gcc; PATH=$PWD:$PATH $W arm-none-gcc -O2 -c a.c",
         "misses"},
    Case{"CompilerIsAScript", R"(echo 'exec gcc -O2 "$@"' >cc; chmod +x cc; $W ./cc -c a.c)",
         "misses"},
    Case{"ScriptDoesMoreThanForward",
         R"(printf '#!/bin/sh\necho called\nexec %s "$@"\n' $GCC >cc; chmod +x cc; $W ./cc -c a.c)",
         "misses"},
    Case{
        "ScriptForwardsToACopyOfTheWrapper",
        R"(mkdir -p ../copy/bin; ln -sfn $(dirname $PLUGIN)/.. ../copy/lib; cp $(which ${W:-gcc}) ../copy/bin/gcc; mkdir bin
            printf '#!/bin/sh\nexec %s "$@"\n' $(realpath ../copy/bin/gcc) >bin/gcc; chmod +x bin/gcc
            PATH=$PWD/bin:$PATH ${W:+gcc} ${W:+--version} >/dev/null; mlwrap gcc --version)",
        "query"},
    Case{"ScriptCallsTheWrapperAgain",
         R"(mkdir bin; echo 'exec ${W:-$GCC} ${W:+gcc} "$@"' >bin/gcc; chmod +x bin/gcc
            W=$W PATH=$PWD/bin:$PATH $W gcc -O2 -c a.c)",
         "misses"},
};

class CallTest : public Sandbox, public testing::WithParamInterface<Case> {};

TEST_P(CallTest, EndsAsWithoutMlwrap) {
  write("a.c", kUnit);
  write("main.c", "int main(void) { return 0; }");
  set("MLWRAP_POLICY", "exact");
  expect_as_plain(GetParam().script);
  EXPECT_GE(count(GetParam().counted_as), 1);
  EXPECT_EQ(count("retries"), 0);
}

INSTANTIATE_TEST_SUITE_P(All, CallTest, testing::ValuesIn(kCases), kByName);

using WrapperTest = Sandbox;

TEST_F(WrapperTest, PassingThroughStartsNoDaemon) {
  ok("mlwrap gcc --version");
  EXPECT_EQ(sh("mlwrap daemon status").status(), 3);
}

TEST_F(WrapperTest, AnotherCacheInBetweenIsLeftOut) {
  write("a.c", kUnit);
  ok("mlwrap ccache gcc -O2 -c a.c");
  EXPECT_EQ(count("misses"), 1);
}

TEST_F(WrapperTest, ClosedStreamsDoNoHarm) {
  write("a.c", kUnit);
  expect_as_plain("$W gcc -O2 -c a.c <&- 2>&-");
}

TEST_F(WrapperTest, UnknownCompilerIsNamed) {
  const Finished finished = sh("mlwrap no-such-cc -c a.c");
  EXPECT_EQ(finished.status(), 127);
  EXPECT_THAT(finished.err, HasSubstr("no-such-cc"));
}

TEST_F(WrapperTest, HelpListsTheCommands) {
  const std::string help = ok("mlwrap --help");
  for (const char* command : {"stats", "explain", "profile", "config", "train", "daemon"}) {
    EXPECT_THAT(help, HasSubstr(command));
    ok(std::string("mlwrap ") + command + " --help");
  }
}

TEST_F(WrapperTest, StatsHaveTheirIntegersAndCanBeZeroed) {
  ok("mlwrap gcc --version");
  EXPECT_THAT(ok("mlwrap stats"), HasSubstr("query"));
  const Json stats = Json::parse(ok("mlwrap stats --zero --json"));
  for (const char* name : {"hits", "misses", "bypasses", "retries", "tuned", "sliced"}) {
    EXPECT_EQ(stats.at(name), 0) << name;
  }
}

}  // namespace
}  // namespace mlwrap
