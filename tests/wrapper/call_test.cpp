// Every way to call the compiler ends as it does without mlwrap.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct CallCase {
  const char* name;
  const char* script;
  // The count that the call must raise.
  const char* counted_as;
};

constexpr std::array kCallCases{
    CallCase{"Link", "$W gcc main.c -o program", "link"},
    CallCase{"Version", "$W gcc --version", "query"},
    CallCase{"PrintFileName", "$W gcc -print-file-name=libc.so", "query"},
    CallCase{"DryRun", "$W gcc -### -S a.c", "query"},
    CallCase{"Preprocess", "$W gcc -E a.c", "preprocess"},
    CallCase{"DependenciesOnly", "$W gcc -MM a.c", "preprocess"},
    CallCase{"SyntaxOnly", "$W gcc -fsyntax-only -c a.c", "preprocess"},
    CallCase{"SeveralSources", "$W gcc -O2 -c a.c main.c", "not_one_source"},
    CallCase{"NoSource", "$W gcc -c", "not_one_source"},
    CallCase{"Header", "cp a.c a.h; $W gcc -c a.h -o /tmp/../$PWD/a.gch; rm a.gch",
             "other_language"},
    CallCase{"Stdin", "$W gcc -O2 -x c -c - -o a.o <a.c", "special_file"},
    CallCase{"Fifo", "mkfifo p.c; cat a.c >p.c & $W gcc -O2 -c p.c; rm p.c", "special_file"},
    CallCase{"Stdout", "$W gcc -O2 -S a.c -o -", "special_file"},
    CallCase{"NullOutput", "$W gcc -O2 -c a.c -o /dev/null; test -c /dev/null", "special_file"},
    CallCase{"NullSource", "$W gcc -x c -c /dev/null -o a.o", "special_file"},
    CallCase{"OutputIsTheSource", "$W gcc -c a.c; $W gcc -c a.c -o ./a.c", "special_file"},
    CallCase{"Dump", "$W gcc -O2 -fdump-tree-optimized -c a.c", "unsupported_option"},
    CallCase{"DependenciesByVariable", "SUNPRO_DEPENDENCIES=a.d $W gcc -c a.c",
             "unsupported_option"},
    CallCase{"Modules", "$W g++ -fmodules-ts -x c++ -c a.c", "unsupported_option"},
    CallCase{"SaveTemps", "$W gcc -O2 -save-temps -c a.c", "unsupported_option"},
    CallCase{"OptionLacksItsValue", "$W gcc -c a.c -I", "unsupported_option"},
    CallCase{"MissingResponseFile", "$W gcc -c a.c @nowhere", "unsupported_option"},
    CallCase{"NoOutputNamed", "mkdir sub; cp a.c sub/b.c; $W gcc -O2 -c sub/b.c", "misses"},
    CallCase{"JoinedOutput", "$W gcc -O2 -c a.c -ob.o", "misses"},
    CallCase{"LongOutput", "$W gcc -O2 --compile a.c --output=b.o", "misses"},
    CallCase{"Assembly", "$W gcc -O2 -S a.c", "misses"},
    CallCase{"DebugInformation", "$W gcc -O2 -g3 -frecord-gcc-switches -c a.c", "misses"},
    CallCase{"VerboseAssembly", "$W gcc -O2 -S -fverbose-asm a.c", "misses"},
    CallCase{"LanguageBefore", "cp a.c a.txt; $W gcc -O2 -x c++ -c a.txt", "misses"},
    CallCase{"LanguageAfter", "$W gcc -O2 -c a.c -x c++", "misses"},
    CallCase{"Preprocessed", "gcc -E a.c -o a.i; $W gcc -O2 -c a.i", "misses"},
    CallCase{"AssemblySource", "gcc -S a.c; cp a.s b.S; $W gcc -c a.s; $W gcc -c b.S", "misses"},
    CallCase{"Cxx", "cp a.c a.cc; $W g++ -O2 -g -c a.cc", "misses"},
    CallCase{"LinkTimeOptimisation", "$W gcc -O2 -flto -frandom-seed=1 -c a.c", "misses"},
    CallCase{"ResponseFiles",
             R"(echo "-c '-o' b\ c.o @inner" >outer; echo '"a.c" -O2' >inner; $W gcc @outer)",
             "misses"},
    CallCase{"ValuesThatLookLikeMore",
             "touch ./-E x.c; $W gcc -include x.c -I -E -Xassembler -W -c a.c", "misses"},
    CallCase{"LastOptionWins", "$W gcc -O2 -O0 -g -g0 -flto -fno-lto -c a.c", "misses"},
    CallCase{"UnknownOption", "$W gcc -fno-such-thing -c a.c", "failed"},
    CallCase{"MissingSource", "$W gcc -O2 -c nowhere.c", "failed"},
    CallCase{"SyntaxErrorBesideAnOldObject", "gcc -c a.c; echo '}' >>a.c; $W gcc -O2 -c a.c",
             "failed"},
    CallCase{"Umask", "umask 027; $W gcc -O2 -c a.c", "misses"},
    CallCase{"WrapperTwice", "$W $W gcc -O2 -c a.c", "misses"},
    CallCase{
        "LinkWithTheCompilersName",
        "mkdir ../links$W; ln -s $(which ${W:-gcc}) ../links$W/gcc; PATH=$PWD/../links$W:$PATH "
        "gcc -O2 -c a.c",
        "misses"},
    CallCase{"Sarif",
             "$W gcc -O2 -fdiagnostics-format=sarif-stderr -c a.c 2>&1 | grep -c plugin || true",
             "unsupported_option"},
    CallCase{"CrossPrefix", "ln -s $GCC arm-none-gcc; PATH=$PWD:$PATH $W arm-none-gcc -O2 -c a.c",
             "misses"},
    CallCase{"CompilerIsAScript", R"(echo 'exec gcc -O2 "$@"' >cc; chmod +x cc; $W ./cc -c a.c)",
             "misses"},
    CallCase{
        "ScriptDoesMoreThanForward",
        R"(printf '#!/bin/sh\necho called\nexec %s "$@"\n' $GCC >cc; chmod +x cc; $W ./cc -c a.c)",
        "misses"},
    CallCase{
        "ScriptForwardsToACopyOfTheWrapper",
        R"(mkdir -p ../copy/bin; ln -sfn $BUILD/lib ../copy/lib; cp $(which ${W:-gcc}) ../copy/bin/gcc; mkdir bin
            printf '#!/bin/sh\nexec %s "$@"\n' $(realpath ../copy/bin/gcc) >bin/gcc; chmod +x bin/gcc
            PATH=$PWD/bin:$PATH ${W:+gcc} ${W:+--version} >/dev/null; mlwrap gcc --version)",
        "query"},
    CallCase{"ScriptCallsTheWrapperAgain",
             R"(mkdir bin; echo 'exec ${W:-$GCC} ${W:+gcc} "$@"' >bin/gcc; chmod +x bin/gcc
            W=$W PATH=$PWD/bin:$PATH $W gcc -O2 -c a.c)",
             "misses"},
};

class CallTest : public Sandbox, public testing::WithParamInterface<CallCase> {};

TEST_P(CallTest, EndsAsWithoutMlwrap) {
  write("a.c", kUnit);
  write("main.c", "int main(void) { return 0; }");
  set("MLWRAP_POLICY", "exact");
  expect_as_plain(GetParam().script);
  EXPECT_GE(count(GetParam().counted_as), 1);
  EXPECT_EQ(count("retries"), 0);
}

INSTANTIATE_TEST_SUITE_P(All, CallTest, testing::ValuesIn(kCallCases), kByName);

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
