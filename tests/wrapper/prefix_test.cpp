// Precompiled includes cannot be told from plain g++.
#include <format>
#include <random>

#include "integrations/gcc/prefixes.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class PrefixTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    set("MLWRAP_PRECOMPILE", "always");
    set("MLWRAP_POLICY", "full");
    if (ok("gcc -dumpversion") < "15") GTEST_SKIP() << "this GCC is too old";
  }

  // Compares status, messages, dependencies and code. Gives whether the includes were precompiled.
  bool compile(const std::string& options = "", const std::string& source = "src/a.cc") {
    const auto through = [&](const std::string& launcher) {
      return sh(
          std::format("rm -f x.o x.d; {} g++ -O2 -g -Wall -Iinclude -MD -MP {} -c {} -o x.o "
                      "|| echo failed; cat x.d || :; test ! -e x.o || objdump -drls "
                      "-j .text -j .data -j .rodata.str1.1 -j .debug_line_str -t x.o",
                      launcher, options, source));
    };
    const Finished plain = through("");
    const Finished wrapped = through("mlwrap -z; mlwrap");
    EXPECT_EQ(wrapped.err, plain.err);
    EXPECT_EQ(wrapped.out, plain.out);
    note_ = explain("x.o")["includes"];
    return count("precompiled") == 1;
  }

  void edit(const std::string& source = "src/a.cc") {
    write(source, read(source) + std::format("int edit{0}() {{ return {0}; }}\n", ++edits_));
  }

  std::string note_;
  int edits_ = 0;
};

struct PrefixCase {
  const char* name;
  const char* header;
  const char* source;
  bool precompiled;
  const char* options = "";
};

constexpr std::array kPrefixCases{
    PrefixCase{"MacroInFront", "int x = N;", "// A note.\n#define N 3\n#include <a.h>\nint y = N;",
               true},
    PrefixCase{"NoGuard", "int NAME;",
               "#define NAME a\n#include <a.h>\n#undef NAME\n#define NAME b\n#include <a.h>\n",
               true},
    PrefixCase{"PragmaOnce", "#pragma once\nint x = 1;", "#include <a.h>\nint y;\n#include <a.h>\n",
               true},
    PrefixCase{"Guarded", "#ifndef A\n#define A\nint x = 1;\n#endif",
               "#include <a.h>\nint y;\n#include \"../include/a.h\"\n#include <stddef.h>\n", true},
    PrefixCase{"Counter", "int x = __COUNTER__, l = __INCLUDE_LEVEL__;",
               "#include <a.h>\nint y = __COUNTER__, z = __LINE__;", true},
    PrefixCase{"FileNames", "const char* x = __FILE__;",
               "#include \"../include/a.h\"\nconst char *y = __FILE__, *z = __BASE_FILE__;", true},
    PrefixCase{"BaseFile", "const char* x = __BASE_FILE__;", "#include <a.h>\n", false},
    PrefixCase{"Condition", "int x = 1;",
               "#if 1\n#include <a.h>\n#else\n#error no\n#endif\nint y = x;", true},
    PrefixCase{"AllInACondition", "#define LITE\nint x = 1;",
               "#ifndef LITE\n#include <a.h>\nint y = x;\n#else\nint z;\n#endif", true},
    PrefixCase{
        "AllInAFalseCondition", "int x = 1;",
        "#include <stddef.h>\n#ifdef LITE\n#include <a.h>\nint y = x;\n#else\nint z;\n#endif",
        true},
    PrefixCase{
        "AsPeopleSaveIt", "int x = 1;",
        "\xEF\xBB\xBF/* a\r\n b */\r\n\r\n  #  include \\\r\n <a.h> // c\r\nint y = __LINE__;\r\n",
        true},
    PrefixCase{"ContinuedComment", "int x = 1;", "// a \\\n#include <none.h>\n#include <a.h>\n",
               true, "-Wno-comment"},
    PrefixCase{"ForcedInclude", "int x = 1;", "#include <stddef.h>\nint y = x;", true,
               "-include a.h"},
    PrefixCase{"OwnHeadersOnly", "#include <stddef.h>", "#include <a.h>\nsize_t y = 1;", true,
               "-MMD"},
    PrefixCase{"WarningInside", "#warning here", "#include <a.h>\n", false},
    PrefixCase{"WarningAfter", "int x;",
               "#include <a.h>\nvoid f() {\n  int unused;\n  if (x)\n    x++;\n    x++;\n}", true},
    PrefixCase{"WarningInATemplate", "template <class T> void f() { T unused; }",
               "#include <a.h>\ntemplate void f<int>();", false},
    PrefixCase{"WarningIgnoredInside", "#pragma GCC diagnostic ignored \"-Wunused-variable\"",
               "#include <a.h>\nvoid f() { int unused; }", true},
    PrefixCase{"HintAtAnInclude", "", "#include <a.h>\nstd::string s;", false},
    PrefixCase{"Packing", "#pragma pack(1)",
               "#include <a.h>\nstruct S { char c; int i; }; int n = sizeof(S);", false},
    PrefixCase{"Visibility", "#pragma GCC visibility push(hidden)", "#include <a.h>\nint n = 1;",
               false},
    PrefixCase{"Optimize", "#pragma GCC optimize(\"O0\")",
               "#include <a.h>\nint f(int x) { return x + 1; }", false},
    PrefixCase{"UndefinedOption", "#undef NDEBUG",
               "#include <a.h>\nint y;\n#include <assert.h>\nvoid f() { assert(y); }", false,
               "-DNDEBUG"},
    PrefixCase{"UndefinedBuiltin", "", "#undef linux\n#include <a.h>\nint linux = 1;", false},
    PrefixCase{"RedefinedOption", "#undef N\n#define N 2", "#include <a.h>\nint y = N;", true,
               "-DN=1 -Ulinux"},
    PrefixCase{"WarningSwitchedOn", "#pragma GCC diagnostic warning \"-Wshadow\"",
               "#include <a.h>\nint u;\nint f() { int u = 1; return u; }", false},
    PrefixCase{"IgnoredAttribute", "#pragma GCC diagnostic ignored_attributes \"v::a\"",
               "#include <a.h>\n[[v::a]] int x;", false},
    PrefixCase{"NoTrailingSpace", "", "  #include <a.h>\nint x;", true, "-Wtrailing-whitespace"},
    PrefixCase{"PackingOnTheStack", "#pragma pack(2)\n#pragma pack(push)\n#pragma pack()",
               "#include <a.h>\n#pragma pack(pop)\nstruct S { char c; int i; }; int n = sizeof(S);",
               false},
    PrefixCase{"LineInACondition", "#define L __LINE__",
               "// a\n#include <a.h>\n\n#if L == 4\n#include <stddef.h>\n#endif\nsize_t y = 1;",
               true},
    PrefixCase{"PastedBaseFile", "#define CAT(a, b) a##b\nconst char* x = CAT(__BASE_, FILE__);",
               "#include <a.h>\n", false},
    PrefixCase{"OpenNamespace", "namespace n {", "#include <a.h>\nint x = 1; }", false},
    PrefixCase{"Clock", "int x = sizeof __TIME__;", "#include <a.h>\n", false},
    PrefixCase{"IncludesItself", "int NAME = 1;",
               "#ifndef NAME\n#define NAME a\n#endif\n#include <a.h>\nint z(int);\n#ifndef "
               "TWICE\n#define TWICE\n"
               "#undef NAME\n#define NAME b\n#include __FILE__\n#endif",
               false},
    PrefixCase{"StaticsAndTemplates",
               "#include <vector>\nstatic int f() { return 2; }\nstd::vector<int> v(f());",
               "#include <a.h>\nint g() { return v.at(1); }", true},
};

class PrefixCaseTest : public PrefixTest, public testing::WithParamInterface<PrefixCase> {};

TEST_P(PrefixCaseTest, IsAsPlain) {
  write("include/a.h", std::string(GetParam().header) + "\n");
  write("src/a.cc", std::string(GetParam().source) + "\n");
  EXPECT_EQ(compile(GetParam().options), GetParam().precompiled) << note_;
  edit();
  EXPECT_EQ(compile(GetParam().options), GetParam().precompiled) << note_;
  EXPECT_EQ(count("precompiles") + count("retries"), 0);
}

INSTANTIATE_TEST_SUITE_P(Cases, PrefixCaseTest, testing::ValuesIn(kPrefixCases), kByName);

TEST_F(PrefixTest, GoesStaleWithItsResults) {
  write("include/a.h", "int x = 1;\n");
  write("src/a.cc", "#include \"a.h\"\n");
  EXPECT_TRUE(compile());
  EXPECT_FALSE(compile());
  EXPECT_EQ(count("hits"), 1);
  for (const char* header : {"include/a.h", "src/a.h"}) {
    write(header, std::format("char x[] = \"{}\";\n", header));
    EXPECT_TRUE(compile());
    EXPECT_EQ(count("precompiles"), 1);
  }
  write("other/a.cc", read("src/a.cc"));
  EXPECT_TRUE(compile("", "other/a.cc"));
}

TEST_F(PrefixTest, ResultHitsInAnotherCheckout) {
  write("one/a.h", "int x = 1;\n");
  write("one/a.cc", "#include <a.h>\n");
  ok("cp -r one two; for d in one two; do (cd $d; mlwrap g++ -I$PWD -MD -c $PWD/a.cc); done");
  EXPECT_EQ(count("precompiled"), 1);
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(PrefixTest, SyntaxErrorIsCheckedOnlyOnce) {
  write("src/a.cc", "#include <stddef.h>\nint f() { return 1 }\n");
  for (const int retries : {1, 0}) {
    compile();
    EXPECT_EQ(count("prefix_failure"), retries);
  }
  write("src/a.cc", "#include <stddef.h>\n");
  compile();
  edit();
  EXPECT_TRUE(compile());
  EXPECT_EQ(count("precompiles"), 0);
}

TEST_F(PrefixTest, HeaderThatGccIgnoresIsNoticed) {
  write("src/a.cc", "#include <stddef.h>\nsize_t n = 1;\n");
  write("bin/g++", "#!/bin/sh\ncase \"$*\" in *c++-header*) set -- -fno-exceptions \"$@\"; esac\n" +
                       ok("printf %s $(which g++)") + " \"$@\"\n");
  ok("chmod +x bin/g++");
  for (int round = 0; round < 2; ++round) {
    edit();
    ok("mlwrap bin/g++ -c src/a.cc; g++ -c src/a.cc -o plain.o; cmp a.o plain.o");
  }
  EXPECT_EQ(count("precompiles_ignored"), 1);
  EXPECT_THAT(explain("a.o")["includes"].dump(), HasSubstr("would not load"));
}

TEST_F(PrefixTest, ProjectsOwnHeaderComesFirst) {
  write("include/a.h", "int x = 1;\n");
  write("src/a.cc", "#include <a.h>\n");
  EXPECT_TRUE(compile());
  ok("g++ -O2 -g include/a.h");
  EXPECT_FALSE(compile());
}

TEST_F(PrefixTest, CountsTowardsTheCacheAndSurvivesDamage) {
  write("src/a.cc", "#include <stddef.h>\n");
  EXPECT_TRUE(compile());
  EXPECT_GT(Json::parse(ok("mlwrap cache verify --json"))["bytes"], 1'000'000);
  edit();
  EXPECT_TRUE(compile());
  EXPECT_EQ(count("precompiles"), 0);
  ok("truncate -s 100000 $MLWRAP_DIR/cache-1/00/0000000000000000*");
  edit();
  EXPECT_TRUE(compile());
  EXPECT_EQ(count("precompiles"), 1);
  ok("mlwrap cache clear; mkdir $MLWRAP_DIR/scratch/left; touch -d yesterday "
     "$MLWRAP_DIR/scratch/left");
  set("MLWRAP_MAX_SIZE", "1M");
  EXPECT_FALSE(compile());
  EXPECT_THAT(note_, HasSubstr("half of the cache"));
  set("MLWRAP_POLICY", "exact");
  EXPECT_FALSE(compile());
  EXPECT_EQ(ok("ls $MLWRAP_DIR/scratch"), "");
}

// <regex> takes many times as long to parse as these rules ask for.
TEST_F(PrefixTest, EditedFileGetsItsIncludesPrecompiled) {
  set("MLWRAP_PRECOMPILE", "auto");
  write("a.cc", "#include <regex>\n#include \"a.h\"\n");
  const auto change = [&](const std::string& script) {
    ok(script + "; mlwrap g++ -O2 -c a.cc");
    return std::pair(count("precompiles"), count("precompiled"));
  };
  EXPECT_EQ(change("touch a.h"), std::pair(0, 0));
  EXPECT_EQ(change("echo 'int a;' | tee a.h | tr a b >>a.cc"), std::pair(0, 0));
  EXPECT_EQ(change("echo 'int c;' >>a.cc"), std::pair(0, 0));
  EXPECT_EQ(change("mlwrap daemon stop; echo 'int e;' >>a.cc").second, 0);
  EXPECT_THAT(explain("a.cc")["includes"].dump(), HasSubstr("until the build has ended"));
  ok("until mlwrap stats --json | grep -q '\"precompiles\": 1'; do sleep 0.1; done");
  EXPECT_EQ(change("mlwrap daemon stop; echo 'int d;' >>a.cc"), std::pair(1, 1));
}

TEST_F(PrefixTest, PrecompilingWaitsForTheBuildAndEndsWithTheDaemon) {
  set("MLWRAP_PRECOMPILE", "auto");
  write("a.cc", "#include <regex>\n");
  write("held.cc", "int a;\n#include \"held.h\"\n");
  ok(R"(mkfifo held.h; mlwrap g++ -c held.cc & exec 9>held.h
        for n in a b c; do echo "int $n;" >>a.cc; mlwrap g++ -O2 -c $PWD/a.cc; done
        until mlwrap daemon status --json | grep -q '"pending_precompiles": 1'; do sleep 0.1; done
        sleep 1.5; test ! -e $MLWRAP_DIR/precompiler.lock; pgrep -f $PWD/a.cc
        mlwrap daemon stop; exec 9>&-; wait
        while pgrep -f $PWD/a.cc; do sleep 0.1; done)");
  EXPECT_EQ(count("precompiles"), 0);
}

// The hits earn the time that precompiling takes.
TEST_F(PrefixTest, UnitsShareTheIncludesThatTheyStartWithOnceTheBuildCanAffordIt) {
  set("MLWRAP_PRECOMPILE", "auto");
  ok(R"(for n in {1..12}; do
          echo "int own$n;" >$n.h; printf '#include <regex>\n#include "%s.h"\n' $n >$n.cc; done
        for n in {1..10}; do mlwrap g++ -O2 -MD -c $n.cc; done)");
  EXPECT_EQ(count("precompiles"), 0);
  ok(R"(for n in {1..10} {1..12}; do mlwrap g++ -O2 -MD -c $n.cc; done
        g++ -O2 -M 12.cc | cmp - 12.d; nm 12.o | grep -c own | grep -x 1)");
  EXPECT_EQ(count("precompiles"), 1);
  EXPECT_EQ(explain("12.cc")["includes"], "the first 1 of 2 were loaded precompiled");
}

TEST_F(PrefixTest, HotInlineFunctionIsOptimisedInEveryUnit) {
  set("MLWRAP_POLICY", "balanced");
  write("a.h",
        "template <class T> [[gnu::noinline]] T sum(T* v, int n) { T s = 0; while (n--) s += v[n]; "
        "return s; }\n");
  ok(R"(echo sum >hot; mlwrap profile import -o profile hot
        for n in a b; do printf '#include "a.h"\nint %s(int* v, int n) { return sum(v, n); }' $n >$n.cc
          MLWRAP_PROFILE=profile mlwrap g++ -O2 -c $n.cc; done)");
  for (const char* unit : {"a.cc", "b.cc"})
    EXPECT_EQ(function(unit, "int sum<int>(int*, int)")["refused_a_pass"], false);
  EXPECT_EQ(count("precompiled"), 2);
}

// However the start of a file is written, its two parts preprocess to what the whole does.
TEST_F(PrefixTest, RandomOpeningsAreCutRightly) {
  constexpr std::array kPieces{"#include <a.h>\n",
                               "#include \"a.h\" /* c */\n",
                               " # include <a.h> // c\n",
                               "#define X 1 \\\n + 2\n",
                               "#undef X\n",
                               "/* c\n#include <b.h>\n*/",
                               "// c \\\n",
                               "\n",
                               "\r\n",
                               "#ifdef X\n#include <a.h>\n#endif\n",
                               "#if 0\nit's\n#endif\n",
                               "#include <a.h> /* c\n*/\n",
                               "/* c *\\\n/",
                               "#define Y \"/*\"\n",
                               "X Y\n",
                               "#if __LINE__ > 4\n#include <a.h>\n#endif\n"};
  write("a.h", "seen X Y\n");
  write("b.h", "other\n");
  std::mt19937 dice(9);
  size_t cuts_made = 0;
  for (int round = 0; round < 60; ++round) {
    std::string text;
    for (int i = 0; i < 6; ++i) text += kPieces[dice() % kPieces.size()];
    text += "\nend __LINE__ X\n";
    if (round % 3 == 0)
      text = std::format("#if{}def X\n{}#else\nother\n#endif\n", round % 2 == 0 ? "n" : "", text);
    const auto cuts = gcc::leading_includes(text);
    cuts_made += cuts.size();

    write("whole.cc", text);
    write("front.h", gcc::as_header(cuts));
    write("rest.cc", gcc::without(text, cuts));
    const auto tokens = [&](const std::string& files) {
      return ok("(g++ -w -I. -E -P " + files + " || echo failed) | tr -s ' \\n' ' '");
    };
    EXPECT_EQ(tokens("-include front.h rest.cc"), tokens("whole.cc")) << text;
  }
  EXPECT_GT(cuts_made, 30);
}

}  // namespace
}  // namespace mlwrap
