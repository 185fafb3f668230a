// Two checkouts share a result wherever it comes out right for both.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct CheckoutCase {
  const char* name;
  const char* source;
  // Run in the checkout's build folder. $TOP is the checkout.
  const char* arguments;
  bool shared;
};

constexpr const char* kAbsolute = "-I$TOP/include -I$PWD -MD -MP -c $TOP/src/a.c";
constexpr const char* kMapped = "-g -ffile-prefix-map=$TOP=. -I$TOP/include -MD -c $TOP/src/a.c";

constexpr std::array kCheckoutCases{
    CheckoutCase{"RelativePaths", "char f[] = __FILE__;", "-I../include -MD -c ../src/a.c", true},
    CheckoutCase{"AbsolutePaths", "#include <assert.h>", kAbsolute, true},
    CheckoutCase{"FileMacro", "char f[] = __FILE__;", kAbsolute, false},
    CheckoutCase{"SizeOfTheFileMacro", "int f = sizeof __FILE__;", kAbsolute, false},
    CheckoutCase{"BaseFileMacro", "int f = sizeof __BASE_FILE__;", kAbsolute, false},
    CheckoutCase{"FileBuiltin", "int f(void) { return __builtin_strlen(__builtin_FILE()); }",
                 kAbsolute, false},
    CheckoutCase{"SourceLocation",
                 "#include <source_location>\nint f = "
                 "__builtin_strlen(std::source_location::current().file_name());",
                 "-x c++ -std=c++20 -I$TOP/include -c $TOP/src/a.c", false},
    CheckoutCase{
        "FileBuiltinInCxx",
        "constexpr int f(const char* p = __builtin_FILE()) { return __builtin_strlen(p); } int g "
        "= f();",
        "-x c++ -I$TOP/include -c $TOP/src/a.c", false},
    CheckoutCase{"PathInADefinition", "int f = sizeof DATA;",
                 "-DDATA=\\\"$TOP\\\" -I$TOP/include -c $TOP/src/a.c", false},
    CheckoutCase{"WarningNamesThePath", "#warning here", kAbsolute, false},
    CheckoutCase{"DebugInformation", "", "-g -I../include -c ../src/a.c", false},
    CheckoutCase{"CompressedDebugInformation", "", "-g -gz -I../include -c ../src/a.c", false},
    CheckoutCase{"DebugInformationMapped", "char f[] = __FILE__;", kMapped, true},
    CheckoutCase{"OnlyDebugPathsMapped", "int f = sizeof __FILE__;",
                 "-g -fdebug-prefix-map=$TOP=. -I$TOP/include -c $TOP/src/a.c", false},
    CheckoutCase{"SeparatePreprocessor", "int f = sizeof __FILE__;",
                 "-no-integrated-cpp -I$TOP/include -c $TOP/src/a.c", false},
    CheckoutCase{"Sanitizer", "int f(int x) { return x + 1; }",
                 "-fsanitize=undefined -I$TOP/include -c $TOP/src/a.c", false},
};

class CheckoutsTest : public Sandbox {
 protected:
  void make_checkouts(const std::string& source) {
    set("MLWRAP_POLICY", "exact");
    for (const std::string top : {"one", "the-other"}) {
      write(top + "/include/v.h", "int v = 1;");
      write(top + "/src/a.c", "#include <v.h>\n" + source + "\n");
      write(top + "/build/config.h", "");
    }
  }
  void compile_in(const std::string& top, const std::string& arguments) {
    expect_as_plain("TOP=$PWD/" + top + "; cd $TOP/build; $W gcc -O2 " + arguments);
  }
};

class SecondCheckoutTest : public CheckoutsTest,
                           public testing::WithParamInterface<CheckoutCase> {};

TEST_P(SecondCheckoutTest, SharesOnlyWhatIsRight) {
  make_checkouts(GetParam().source);
  compile_in("one", GetParam().arguments);
  ok("mv one gone");
  compile_in("the-other", GetParam().arguments);
  EXPECT_EQ(count("hits"), GetParam().shared ? 1 : 0) << ok("mlwrap explain the-other/build/a.o");
  compile_in("the-other", GetParam().arguments);
  EXPECT_EQ(count("hits"), GetParam().shared ? 2 : 1);
}

INSTANTIATE_TEST_SUITE_P(All, SecondCheckoutTest, testing::ValuesIn(kCheckoutCases), kByName);

TEST_F(CheckoutsTest, EachIsJudgedByItsOwnHeaders) {
  make_checkouts("");
  write("the-other/include/v.h", "int v = 2;");
  compile_in("one", kAbsolute);
  compile_in("the-other", kAbsolute);
  EXPECT_EQ(count("hits"), 0);
}

TEST_F(CheckoutsTest, HeaderNamedByItsWholePathIsTheSameForBoth) {
  make_checkouts("#include \"" + path("one/include/w.h") + "\"");
  ok("echo 'int w = 1;' | tee one/include/w.h >the-other/include/w.h");
  compile_in("one", kAbsolute);
  write("one/include/w.h", "int w = 2;");
  compile_in("the-other", kAbsolute);
}

TEST_F(CheckoutsTest, TemporaryFolderDoesNotMatter) {
  write("a.c", kUnit);
  ok("for t in t1 t2; do mkdir $t; TMPDIR=$PWD/$t mlwrap gcc -c a.c; rmdir $t; done");
  EXPECT_EQ(count("hits"), 1) << ok("mlwrap explain a.c");
}

TEST_F(CheckoutsTest, WorkingFolderMayHideAFolderOnThePath) {
  set("MLWRAP_POLICY", "exact");
  write("src/a.c", "#include <v.h>");
  write("src/v.h", "int one;");
  write("build/v.h", "int two;");
  for (const std::string here : {".", "$PWD"}) {
    for (const std::string folder : {"src", "build"}) {
      expect_as_plain("cd " + folder + "; $W gcc -I" + here + " -isystem ../src -c ../src/a.c");
    }
  }
}

TEST_F(CheckoutsTest, WorkingFolderAsBazelNamesIt) {
  write("a.c", kUnit);
  ok("for i in 1 2; do env PWD=/proc/self/cwd mlwrap gcc -g -c a.c; done");
  EXPECT_EQ(count("hits"), 1) << ok("mlwrap explain a.c");
}

TEST_F(CheckoutsTest, SecondBuildFolderHits) {
  make_checkouts("char f[] = __FILE__;");
  for (const std::string folder : {"release", "release-again"}) {
    expect_as_plain("TOP=$PWD/one; cp -r one/build " + folder + "; cd " + folder + "; $W gcc " +
                    kAbsolute);
  }
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(CheckoutsTest, TheOptionsThatExplainNamesMakeItHit) {
  make_checkouts("");
  const std::string arguments = std::string("-g ") + kAbsolute;
  compile_in("one", arguments);
  compile_in("the-other", arguments);
  std::string advice =
      ok("mlwrap explain the-other/build/a.o | grep -o -e '-ffile-prefix-map=[^ ]*' | xargs");
  ASSERT_THAT(advice, HasSubstr(path("the-other")));
  compile_in("the-other", arguments + " " + advice);
  compile_in("one",
             arguments + " " +
                 ok("echo " + advice.substr(0, advice.size() - 1) + " | sed s/the-other/one/g"));
  EXPECT_EQ(count("hits"), 1);
}

}  // namespace
}  // namespace mlwrap
