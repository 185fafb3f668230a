// These run against tests/support/xl_stand_in.cpp, not against IBM's compiler.
#include <random>

#include "base/text.h"
#include "integrations/xl/survey.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class XlTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.h", "");
    write("a.c", std::string("#include \"a.h\"\n") + kUnit);
    set("MLWRAP_POLICY", "fast");
  }

  // What the stand-in was told.
  std::string told(const std::string& compile) {
    return ok("mlwrap " + compile + "; objcopy --dump-section .xl=/dev/stdout a.o /dev/null | cat");
  }
};

TEST_F(XlTest, FunctionsGetLevelsAndTheSecondCallHits) {
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(told("xlc_r -O3 -c a.c"), "total level 0\nfill level 0\nhot false, ipa false\n");
  EXPECT_EQ(count("tuned"), 1);
  EXPECT_EQ(count("hits"), 1);
  EXPECT_EQ(function("a.c", "total")["features"]["loops"], 1);
  ok("echo '#define fill other' >a.h");
  EXPECT_THAT(told("xlc_r -O3 -c a.c"), HasSubstr("other level 0"));
}

TEST_F(XlTest, OneHotFunctionKeepsTheUnitsOptions) {
  EXPECT_THAT(told("xlc -O5 -c a.c"), HasSubstr("hot false, ipa false"));
  write("modes/modes.json", R"({"full": ["total"], "lean": ["fill"]})");
  set("MLWRAP_MODES", path("modes"));
  EXPECT_EQ(told("xlc -O5 -c a.c"), "fill level 2\nhot true, ipa true\n");
  EXPECT_EQ(told("xlc -qOPTIMIZE=2 -c a.c"), "hot false, ipa false\n");
}

TEST_F(XlTest, TheModelAloneNeverChoosesLevelZero) {
  set("MLWRAP_POLICY", "balanced");
  write("a.c", R"(#include <stdio.h>
    void print_usage(void) { puts("usage"); puts("more"); }
    __attribute__((cold)) void report(int n) { printf("%d", n); }
    unsigned hash(const unsigned char* p, int n) {
      unsigned h = 0;
      for (int i = 0; i < n; i++) for (int k = 0; k < 8; k++) h = (h << 5) ^ (h >> 2) ^ p[i];
      return h;
    })");
  EXPECT_EQ(told("xlc -O3 -c a.c"), "print_usage level 2\nreport level 0\nhot true, ipa false\n");
}

TEST_F(XlTest, ModesArePassedWithTheOptionThatTheSettingNames) {
  write("modes/modes.json", R"({"mine": ["total"], "full": ["fill"]})");
  write("modes/mine.hmod", "UNROLL.ENABLED=0\n");
  set("MLWRAP_MODES", path("modes"));
  EXPECT_EQ(told("xlc -O3 -c a.c"), "hot true, ipa false\n");
  set("MLWRAP_HMOD_OPTION", "-qhmod=");
  set("TMPDIR", path("tmp"));
  ok("mkdir tmp");
  EXPECT_THAT(told("xlc -O3 -c a.c"),
              testing::ContainsRegex("default.hmod:\nmode.hmod:\nUNROLL.ENABLED=0\n.*mode.*total"));
  EXPECT_EQ(ok("ls tmp"), "");
}

TEST_F(XlTest, DependencyFilesAreThePlainCompilers) {
  ok("mkdir deps; touch a_header_with_quite_a_long_name.h; echo '#include "
     "\"a_header_with_quite_a_long_name.h\"' >a.h");
  for (const char* options :
       {"-M", "-qmakedep=gcc", "-qmakedep -MF deps", "-qmakedep=gcc -MF x.u -o b.o"}) {
    for (int round = 0; round < 2; ++round)
      expect_as_plain(std::string("rm -f *.[du] deps/*; $W xlc -O3 -c a.c ") + options +
                      "; rm *.o");
  }
  EXPECT_EQ(count("tuned"), 4);
  EXPECT_EQ(count("hits"), 4);
}

TEST_F(XlTest, OtherCallsEndAsWithoutMlwrap) {
  write("options", "# The stage.\n-c -o b.o\n");
  write("bad.c", "int f(void) { return missing; }");
  write("warns.c", "#warning mind\nint f(int n) { return n + 1; }");
  for (const char* call :
       {"-qversion=verbose", "-E a.c -o x", "-O3 -qlist -c a.c", "-qoptfile=options a.c",
        "-fno-such -O3 -c a.c", "-O3 -c bad.c", "-O3 -c warns.c", "-O3 -qhalt=w -c a.c"})
    expect_as_plain(std::string("$W xlc ") + call);
  EXPECT_EQ(count("bypasses"), 3);
  EXPECT_EQ(count("tuned"), 0);
  EXPECT_EQ(explain("b.o")["source"], path("a.c"));
}

TEST_F(XlTest, InterruptedCompileLeavesNothingOfOurs) {
  write("slow/xlc",
        "#!/bin/sh\n$BUILD/tests/xlc \"$@\"\ncase $* in *-qinclude*) touch ready; exec sleep 60;; "
        "esac");
  ok("chmod +x slow/xlc; mkdir tmp; TMPDIR=$PWD/tmp mlwrap slow/xlc -O3 -M -c a.c & until [ -e "
     "ready ]; do sleep 0.05; done; kill $!; wait $! || true");
  EXPECT_EQ(ok("ls tmp; cat a.d"), "a.o: a.c\na.o: a.h\n");
}

TEST_F(XlTest, OnlyAUnitThatShowsTheClockIsNotStored) {
  write("a.c", "#define JOIN(a, b) a##b\nconst char* made = JOIN(__TI, ME__);");
  ok("mlwrap xlc -c a.c");
  EXPECT_EQ(count("uses_clock"), 1);
}

TEST_F(XlTest, CxxNamesOnlyFreeFunctionsThatAreNotOverloaded) {
  write("a.cc", R"(struct Box { int get(int); int get(); };
    int Box::get(int n) { return n; }
    int Box::get() { return 1; }
    int twice(int n) { return 2 * n; }
    long twice(long n) { return 2 * n; }
    namespace inner { int hidden(int n) { return n; } }
    template <class T> T same(T n) { return n; }
    extern "C" { int lone(int n) { return same(n) + 1; } })");
  EXPECT_EQ(told("xlC -O3 -c a.cc"), "lone level 2\nhot true, ipa false\n");
}

struct XlCase {
  const char* name;
  // Of `f`: 3 is the unit's own.
  int level;
  const char* source;
};

// clang-format off
constexpr auto kXlCases = std::to_array<XlCase>({
    {"Plain", 0, "#include <math.h>\n#include <stdio.h>\nvoid f(int n, int x) { printf(\"%d\", n + x); }"},
    {"Double", 3, "void f(double* c, int n) { c[n] *= c[0]; }"},
    {"FloatingLiteral", 3, "int f(int n) { return n * 1e3; }"},
    {"FloatingTypedef", 3, "typedef float real; typedef real* row; void f(row c) { *c *= *c; }"},
    {"FloatingMember", 3, "struct s { int n; float a, b; }; void f(struct s* p) { p->b *= p->n; }"},
    {"IntegerMember", 0, "struct s { int n; float a, b; }; void f(struct s* p) { p->n *= 2; }"},
    {"FloatingResultInParentheses", 3, "typedef double num; num (get)(int); int f(int n) { return get(n) / get(1) + 1; }"},
    {"FloatingGlobal", 3, "extern double rate; int f(int n) { return n * rate; }"},
    {"CallsFloatingCode", 3, "static inline int g(int n) { return n * 1.1; } int f(int n) { return g(n) + 1; }"},
    {"CalledByFloatingCode", 3, "int f(int n) { return n + 1; } double g(double x) { return x / f(2); }"},
    {"Assembly", 3, "void f(void) { __asm__(\"nop\"); }"},
    {"ConstantTest", 3, "int f(int n) { return __builtin_constant_p(n); }"},
    {"Setjmp", 3, "#include <setjmp.h>\njmp_buf b; void f(void) { setjmp(b); }"},
    {"LinkError", 3, "void link_error(void); int f(void) { if (sizeof(int) != 4) link_error(); return 0; }"},
    {"InnerPragma", 3, "void f(int* p) {\n#pragma unroll(4)\nfor (int i = 0; i < 9; i++) p[i] = 0; }"},
    {"PragmaThatMustComeFirst", 3, "#pragma options chars=signed\nint f(int n) { return n; }"},
    {"TailCall", 2, "int odd(int); int f(int n) { return odd(n - 1); }"},
    {"IndirectTailCall", 2, "void f(void (*next)(int)) { next(1); }"},
    {"Select", 2, "int f(int secret, int a, int b) { return secret ? a : b; }"},
    {"InlineWithNoCopy", 2, "inline int g(int n) { return n; } int f(int n) { int m = g(n); return m + 1; }"},
});
// clang-format on

class XlLevelTest : public XlTest, public testing::WithParamInterface<XlCase> {};

TEST_P(XlLevelTest, IsNoLowerThanIsSafe) {
  write("a.c", GetParam().source);
  const std::string seen = told("xlc -O3 -c a.c");
  const int level = GetParam().level;
  EXPECT_EQ(seen.contains("f level"), level != 3) << seen;
  EXPECT_THAT(seen, HasSubstr(level == 3 ? "hot true" : "f level " + std::to_string(level)));
  EXPECT_EQ(count("retries"), 0);
}

INSTANTIATE_TEST_SUITE_P(All, XlLevelTest, testing::ValuesIn(kXlCases), kByName);

TEST(XlSurvey, AnyTokensGiveOneGuardSetForEachFunction) {
  const Arguments words{"f",      "g",      "int",   "(",         ")",     "{",   "}",
                        ";",      "if",     "else",  "do",        "while", "for", "case",
                        ":",      "*",      "->",    "[",         "]",     "=",   "1",
                        "return", "struct", "\"C\"", "namespace", "f(){",  "g()"};
  std::mt19937 random(7);
  int functions = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    std::string closers;
    for (unsigned i = random() % 24; i > 0; --i) {
      const std::string& word = words[random() % words.size()];
      if (word.size() == 1 && contains(")]}", word)) {
        if (!closers.empty()) text += std::exchange(closers, closers.substr(1))[0];
        continue;
      }
      text += word + " ";
      if (const size_t kind = std::string_view("([{").find(word.back()); kind < 3)
        closers.insert(0, 1, ")]}"[kind]);
    }
    text += closers + "\n";
    const xl::Survey survey = xl::Survey::of(text, "a.c", round % 2 == 0, 3).value();
    ASSERT_EQ(survey.guards.size(), survey.facts.functions.size()) << text;
    functions += survey.guards.size();
  }
  EXPECT_GT(functions, 1000);
}

TEST(XlSurvey, DeepNestingIsRefused) {
  std::string tests;
  for (int i = 0; i < 100'000; ++i) tests += "if (1) ";
  EXPECT_FALSE(xl::Survey::of("void f(void) {" + tests + ";}\n", "a.c", false, 3));
  EXPECT_FALSE(xl::Survey::of(std::string(100'000, '{') + "\n", "a.c", false, 3));
}

}  // namespace
}  // namespace mlwrap
