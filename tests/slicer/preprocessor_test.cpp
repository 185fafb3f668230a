// The slicer's tokens are GCC's, whether it expands a header or takes over a record of it.
#include <random>

#include "base/text.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct PreprocessorCase {
  const char* name;
  const char* header;
  const char* flags = "";
};

class PreprocessorTest : public Sandbox {
 protected:
  Finished check(const std::string& flags = "") {
    return sh("mlwrap slice --check -- gcc -c a.c " + flags);
  }
};

class AgreementTest : public PreprocessorTest,
                      public testing::WithParamInterface<PreprocessorCase> {};

TEST_P(AgreementTest, HoldsTwice) {
  write("a.h", GetParam().header);
  write("a.c", "#include \"a.h\"\n");
  write("one/n.h", "int one;\n#if __has_include_next(<n.h>)\n#include_next <n.h>\n#endif\n");
  write("two/n.h", "#pragma once\nchar* two = __FILE__ __FILE_NAME__ __BASE_FILE__;\n");
  for (int time = 0; time < 2; ++time) {
    const Finished checked = check(GetParam().flags);
    EXPECT_THAT(checked.out, HasSubstr("tokens are GCC's")) << checked.err;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , AgreementTest,
    testing::Values(
        PreprocessorCase{
            "Rescanning",
            "#define f(a) a*g\n#define g(a) f(a)\n#define x x+y\n#define y x\nint v = f(2)(9) x "
            "y;"},
        PreprocessorCase{
            "Pasting",
            "#define cat(a,b,c) a##b##c\nint cat(x,,y), cat(,,z) = cat(1,e,) cat(<,<,=) "
            "cat(L,\"s\",) cat(,,);"},
        PreprocessorCase{
            "Stringifying",
            "#define s(...) #__VA_ARGS__\n#define t(...) s(__VA_ARGS__)\n#define none\n#define "
            "id(a) a\n"
            "char* v = s( a  \"\\n\"  '\\''\n b,c ) t(a none+id( b )id(c) none) t(id(-)id() x);"},
        PreprocessorCase{
            "Variadics",
            "#define p(f, ...) q(f, ##__VA_ARGS__)\n#define n(a...) q(0, ##a)\n"
            "#define o(...) q(0 __VA_OPT__(, 1,) __VA_ARGS__)\nint v = p(1) p(1,) p(1,2,3) n() "
            "n(1) o() o(2);"},
        PreprocessorCase{"StrictVariadics", "#define n(...) q(0, ##__VA_ARGS__)\nint v = n() n(1);",
                         "-std=c11"},
        PreprocessorCase{"CallsOverLines",
                         "#define f(a) [a]\nint v = f\n(1) f\n#if 1\n(2) f(\n#ifdef "
                         "f\n3\n#else\n4\n#endif\n);\n#endif\n"},
        PreprocessorCase{
            "LinesAndCounter",
            "#define l __LINE__\n#define f(a) a l\n#define c(a,b) a##b\n#define d(a,b) c(a,b)\n"
            "int v = f(\n__LINE__\nl\n) __COUNTER__;\nint d(u, __COUNTER__);\n#line 70 "
            "\"z.y\"\nint w = l __FILE__;"},
        PreprocessorCase{
            "Arithmetic",
            "#if -1 < 0u || (1 ? -1 : 0u) < 0 || 1 << 64 || -8 >> 1 != -4 || 0 && 1 / 0\nint bad;\n"
            "#elif 'a' == 0x61 && 010 + 0b1 == 9 && !defined X && ~0 == -1 && -7 % 2 == -1 && "
            "true\nint good;\n#endif\n"},
        PreprocessorCase{
            "SplicedTokens",
            "#define a \\\n\\\n 1\nin\\\nt v = a +\\\n= \"x\\\ny\" 1.\\\n5; // c\\\nint hidden;\n"},
        PreprocessorCase{
            "CommentsAndQuotes",
            "/* a\n*/ #define x 1 /* b\n*/ + 2\n#if 0\ndon't /* \n#else\nchar* v = \"/*\" "
            "x;\n#endif\n"},
        PreprocessorCase{
            "WindowsText",
            "\xef\xbb\xbf#define a \\\r\n 1\r\n\r\nint v = a;\r\n#if a\r\nint w;\r\n#endif"},
        PreprocessorCase{"Searching",
                         "#define name <n.h>\n#include name\n#include \"two/n.h\"\n#include <n.h>\n"
                         "#if __has_include(\"none.h\")\nint bad;\n#endif\n",
                         "-Ione -isystem two -fmacro-prefix-map=two=2"},
        PreprocessorCase{"CommandLine", "int v = A B(2) C D;",
                         "-DA '-DB(x)=x+x' -DC=1 -UC -Wp,-DD=4 -include two/n.h"},
        PreprocessorCase{"Questions",
                         "#define has(x) __has_attribute(x)\n#if has(cold) && !has(warm) && "
                         "__has_builtin(__builtin_trap)\n"
                         "int v = __has_c_attribute(gnu::cold);\n#endif\n"},
        PreprocessorCase{
            "SystemHeaders",
            "#include <stdio.h>\n#include <math.h>\n#include <pthread.h>\n#include <stdatomic.h>\n"
            "#include <limits.h>\n#include <assert.h>\n#include <sys/socket.h>\n",
            "-O2 -D_GNU_SOURCE -D_FORTIFY_SOURCE=2"}),
    kByName);

class RefusalTest : public AgreementTest {};

TEST_P(RefusalTest, EndsInAWholeCompile) {
  write("a.h", GetParam().header);
  write("a.c", "#include \"a.h\"\n");
  EXPECT_THAT(check(GetParam().flags).err, HasSubstr("a.c cannot be sliced: "));
  expect_as_plain(std::string("MLWRAP_POLICY=full MLWRAP_SLICE=always $W gcc -c a.c ") +
                  GetParam().flags);
  EXPECT_EQ(count("retries"), 0);
}

INSTANTIATE_TEST_SUITE_P(
    , RefusalTest,
    testing::Values(PreprocessorCase{"Digraph", "int v<:2:>;"},
                    PreprocessorCase{"Trigraph", "int v?\?(2?\?);", "-std=c11"},
                    PreprocessorCase{"RawString", "char* v = R\"(\n#endif\n)\";"},
                    PreprocessorCase{"Separator", "int v = 1'000;"},
                    PreprocessorCase{"Dollar", "int v$;"}, PreprocessorCase{"Error", "#error no\n"},
                    PreprocessorCase{"Missing", "#include <none.h>\n"},
                    PreprocessorCase{"Poison", "#pragma GCC poison v\n"},
                    PreprocessorCase{"Target", "#pragma GCC target(\"avx2\")\n"},
                    PreprocessorCase{"Unfinished", "struct s {"},
                    PreprocessorCase{"Endless", "#include \"a.h\"\n"},
                    PreprocessorCase{"Macros", "int v;", "-Wunused-macros"},
                    PreprocessorCase{"KeptInline", "int v;", "-fkeep-inline-functions"}),
    kByName);

TEST_F(PreprocessorTest, RecordsServeOnlyWhileTheirMacrosAreTheSame) {
  write("a.h",
        "#define c(a,b) a##b\n#define d(a,b) c(a,b)\nint d(u_, __COUNTER__) = SIZE;\nint plain;\n");
  const auto recalled = [&](const std::string& before) {
    write("b.h", before);
    write("a.c", "#include \"b.h\"\n#include \"a.h\"\n");
    const Finished checked = check();
    EXPECT_EQ(checked.err, "");
    return std::string(words_of(checked.out).at(4));
  };
  EXPECT_EQ(recalled("#define SIZE 1\n"), "0");
  EXPECT_EQ(recalled("#define SIZE 1\nint first = __COUNTER__;\n"), "8");
  EXPECT_EQ(recalled("#define SIZE 2\n"), "3");
  EXPECT_EQ(recalled("#define SIZE 1\n#define u_0 other\n#define plain fancy\n"), "0");
}

TEST_F(PreprocessorTest, RunawayMacrosAreRefused) {
  std::string text = "#define f(x) x\nint v = ";
  for (int i = 0; i < 3000; ++i) text += "f(";
  write("a.c", text + "1" + std::string(3000, ')') + ";\n");
  EXPECT_THAT(check().err, HasSubstr("a.c:2: macros nested too deeply"));
  for (const auto& [line, cause] :
       {std::pair("__has_attribute(__has_attribute(cold))", "inside another question"),
        std::pair("#define V(...) __VA_OPT__(__VA_OPT__(1))\nV(1)", "malformed __VA_OPT__")}) {
    write("a.c", std::string(line) + "\n");
    EXPECT_THAT(check().err, HasSubstr(cause));
  }
}

TEST_F(PreprocessorTest, SourceThatTheDriverTakesForCxxIsNotSliced) {
  write("a.c", "#include <stdio.h>\nint f(int);\nint g() { return f(1); }\n");
  set("MLWRAP_SLICE", "always");
  set("MLWRAP_POLICY", "full");
  expect_as_plain("for n in 1 2; do echo int v$n\\; >>a.c; $W g++ -c a.c; done");
  EXPECT_EQ(count("sliced") + count("retries"), 0);
}

TEST_F(PreprocessorTest, RandomMacrosExpandAsInGcc) {
  std::mt19937 random(5);
  const auto pick = [&](const auto& choices) {
    return std::string(choices[random() % choices.size()]);
  };
  const std::array words{"A", "B", "F", "G", "V", "x", "y", "1", "+", "E"};
  const std::function<std::string(int, bool)> text = [&](int depth, bool in_body) {
    std::string out;
    for (int count = static_cast<int>(random() % 4); count > 0; --count) {
      const auto argument = [&] { return depth > 0 ? text(depth - 1, in_body) : pick(words); };
      switch (random() % (in_body ? 8 : 6)) {
        case 0:
          out += " F(" + argument() + "," + argument() + ")";
          break;
        case 1:
          out += pick(std::array{" V(", " S(", " T(", "-G("}) + argument() + ")";
          break;
        case 2:
          out += "(" + argument() + ")";
          break;
        case 6:
          out += pick(std::array{" #x", "-#x", " z##x", " x##z"});
          break;
        default:
          out += pick(std::array{" ", "-"}) + pick(words);
      }
    }
    return out;
  };
  int agreed = 0;
  constexpr int kPrograms = 60;
  for (int program = 0; program < kPrograms; ++program) {
    std::string source = "#define E\n#define S(...) #__VA_ARGS__\n#define T(...) S(__VA_ARGS__)\n";
    source += "#define A " + text(1, false) + "\n#define B " + text(1, false) + "\n";
    source += "#define F(x, y) " + text(1, true) + "\n#define G(x) " + text(1, true) + "\n";
    source += "#define V(x...) (0, ##x) __VA_OPT__(" + text(0, false) + ")\n";
    for (int line = 0; line < 6; ++line) source += "int v = " + text(2, false) + ";\n";
    write("a.c", source);
    const Finished checked = check();
    agreed += checked.status() == 0 ? 1 : 0;
    // It may give up only where GCC reports an error.
    if (checked.status() != 0) {
      EXPECT_NE(sh("gcc -E a.c").status(), 0) << source << checked.err;
    }
  }
  EXPECT_GT(agreed, kPrograms / 3);
}

}  // namespace
}  // namespace mlwrap
