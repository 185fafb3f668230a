#include <random>

#include "base/files.h"
#include "predictor/hmod.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

// Uses templates, exceptions, virtual calls, loops, switches and floating point.
constexpr const char* kProgram = R"(
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>
struct Shape { virtual ~Shape() {} virtual double area(int) const = 0; };
struct Square : Shape { double area(int side) const override { return side * 0.1 * side; } };
static unsigned mix(unsigned x, int how) {
  switch (how % 5) {
    case 0: return x << 3 | x >> 29;
    case 1: return x / 7 + __builtin_bswap32(x);
    case 2: if (x % 97 == 0) throw std::runtime_error("rare"); return ~x;
    case 3: return x > 1000 ? mix(x / 2, how) : x;
    default: return x * 2654435761u;
  }
}
int main(int argc, char**) {
  std::vector<unsigned> values(500 + argc);
  double grid[16][16] = {};
  for (size_t i = 1; i < values.size(); i++) {
    try { values[i] = mix(values[i - 1] + i, i); } catch (const std::exception& e) { values[i] = *e.what(); }
    grid[i % 16][values[i] % 16] += Square().area(i);
  }
  std::sort(values.begin(), values.end());
  double sum = 0;
  for (auto& row : grid) for (double cell : row) sum = sum * 0.99 + cell;
  std::printf("%u %a\n", values[250], sum);
}
)";

class PolicyTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
  }
  std::string code(const std::string& object) {
    return ok("objdump -dr " + object + " | tail -n +4");
  }
};

TEST_F(PolicyTest, ExactAndFullRunEveryPassAndFullLogsThem) {
  write("a.cc", kProgram);
  for (const char* policy : {"exact", "full"}) {
    set("MLWRAP_POLICY", policy);
    expect_as_plain(std::string("$W g++ -O2 -g -c a.cc -DPOLICY_") + policy);
    if (policy == std::string("exact")) continue;
    EXPECT_GT(function("a.cc", "main")["property_us"]["COMBINE.ENABLED"], 0);
  }
  EXPECT_EQ(count("tuned"), 0);
}

TEST_F(PolicyTest, ReproducibleBuildsAreExactByDefault) {
  expect_as_plain("SOURCE_DATE_EPOCH=1 $W gcc -O2 -c a.c");
  EXPECT_EQ(explain("a.c")["policy"], "exact");
}

TEST_F(PolicyTest, FastSkipsPassesAndSignsTheObject) {
  ok("MLWRAP_POLICY=fast mlwrap gcc -O2 -g -c a.c; gcc -O2 -c a.c -o plain.o");
  EXPECT_EQ(count("tuned"), 1);
  EXPECT_EQ(function("a.c", "total")["property_us"]["COMBINE.ENABLED"], 0);
  EXPECT_NE(code("a.o"), code("plain.o"));
  EXPECT_THAT(ok("readelf -p .comment a.o"), HasSubstr("mlwrap policy=fast model="));
  EXPECT_THAT(ok("readelf --debug-dump=info a.o | grep DW_AT_producer"), Not(HasSubstr("plugin")));
}

TEST_F(PolicyTest, BalancedAsksTheModel) {
  write("a.c", std::string(kUnit) + R"(
    int printf(const char*, ...); void exit(int);
    void usage(const char* name) { printf("usage: %s\n", name); printf("  -a %d\n", 1); printf("  -b %d\n", 2); exit(2); })");
  ok("mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(function("a.c", "usage")["reason"], "model");
  EXPECT_EQ(function("a.c", "usage")["refused_a_pass"], true);
  EXPECT_NE(function("a.c", "total")["mode"], "bare");
}

TEST_F(PolicyTest, UnoptimisedCodeIsLeftAlone) {
  set("MLWRAP_POLICY", "fast");
  expect_as_plain("$W gcc -O0 -c a.c; $W gcc -Og -c a.c -o b.o");
  EXPECT_EQ(count("nothing_to_skip"), 2);
}

TEST_F(PolicyTest, DebugInformationChangesNoDecisionAndNoCode) {
  write("a.cc", kProgram);
  ok("mlwrap g++ -O2 -c a.cc; mlwrap g++ -O2 -g -c a.cc -o debug.o");
  const Json plain = explain("a.o")["functions"];
  const Json debug = explain("debug.o")["functions"];
  ASSERT_EQ(plain.size(), debug.size());
  for (size_t i = 0; i < plain.size(); ++i) {
    for (const char* part : {"features", "mode", "guards"})
      EXPECT_EQ(plain[i][part], debug[i][part]);
  }
  EXPECT_EQ(code("a.o"), code("debug.o"));
  EXPECT_EQ(count("tuned"), 2);
}

TEST_F(PolicyTest, AttributesAndPragmasBeatThePolicy) {
  write("a.c", R"(
    __attribute__((hot)) int hot(int x) { return x * 3; }
    __attribute__((cold)) int cold(int x) { return x * 5; }
    #pragma GCC optimize("O3")
    int chosen(int x) { return x * 7; })");
  ok("MLWRAP_POLICY=fast mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(function("a.c", "hot")["mode"], "full");
  EXPECT_EQ(function("a.c", "chosen")["mode"], "full");
  EXPECT_EQ(function("a.c", "cold")["reason"], "attribute");
}

TEST_F(PolicyTest, FeaturesDescribeLoopsAndCalls) {
  write("a.c", R"(
    void note(const char*);
    void f(double m[][9], int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) m[i][j] *= 2; note("x"); })");
  ok("mlwrap gcc -O2 -c a.c");
  const Json features = function("a.c", "f")["features"];
  for (const auto& [name, value] : std::map<std::string, int>{{"loops", 2},
                                                              {"loop_depth", 2},
                                                              {"inner_loops", 1},
                                                              {"loop_stores", 1},
                                                              {"loop_float_ops", 1},
                                                              {"text_calls", 1},
                                                              {"loop_calls", 0},
                                                              {"parameters", 2},
                                                              {"exported", 1}}) {
    EXPECT_EQ(features.at(name), value) << name;
  }
}

TEST_F(PolicyTest, WithoutThePluginOnlyFastRewritesFlags) {
  ok("mkdir -p ../bare/bin ../bare/lib/mlwrap; cp " BUILD_FOLDER
     "/bin/mlwrap ../bare/bin; cp " BUILD_FOLDER "/lib/mlwrap/mlwrapd ../bare/lib/mlwrap");
  expect_as_plain("${W:+../bare/bin/mlwrap} gcc -O2 -c a.c");
  EXPECT_EQ(count("no_plugin"), 1);
  ok("MLWRAP_POLICY=fast ../bare/bin/mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("rewritten"), 1);
  EXPECT_EQ(count("tuned"), 0);
}

TEST_F(PolicyTest, CheapProcessIsLoadedUnlessSwitchedOff) {
  write("cc", R"(echo "$LD_PRELOAD" >preloaded; exec gcc "$@")");
  EXPECT_THAT(ok("chmod +x cc; mlwrap ./cc -O2 -c a.c; cat preloaded"), HasSubstr("mlwrap_pages"));
  EXPECT_THAT(ok("MLWRAP_CHEAP_PROCESS=off mlwrap ./cc -O3 -c a.c; cat preloaded"),
              Not(HasSubstr("mlwrap_pages")));
}

// The intrinsics' many target options make the compiler allocate large blocks that it never
// touches.
TEST_F(PolicyTest, PeakMemoryStaysNearThePlainCompilers) {
  write("a.c", std::string("#ifdef __x86_64__\n#include <immintrin.h>\n#endif") + kUnit);
  const auto peak_kb = [&](const std::string& wrapper) {
    return std::stod(ok("/usr/bin/time -f %M " + wrapper + " gcc -O2 -c a.c 2>&1"));
  };
  EXPECT_LT(peak_kb("mlwrap"), 1.5 * peak_kb(""));
  EXPECT_EQ(count("misses"), 1);
}

class RandomModeTest : public Sandbox, public testing::WithParamInterface<int> {};

TEST_P(RandomModeTest, PassesGccsOwnChecksAndComputesTheSame) {
  std::mt19937 random(GetParam());
  Mode mode;
  for (const PropertyRow& row : kProperties) mode[row.id] = random() % (row.max + 1);
  write("modes/default.hmod", format_hmod(mode));
  write("a.cc", kProgram);
  const std::string build = std::string("g++ -fchecking -c a.cc -O") +
                            (GetParam() % 2 == 0 ? "2 -g" : "3") + "; g++ a.o; $RUN ./a.out";
  EXPECT_EQ(ok("MLWRAP_MODES=modes mlwrap " + build), ok(build));
  EXPECT_EQ(count("tuned"), 1) << format_hmod(mode) << ok("mlwrap explain a.cc");
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomModeTest, testing::Range(1, 9));

// Passes count on what earlier ones leave behind, such as tail recursion on the dominators.
TEST_F(PolicyTest, EachPropertyCanBeOnAloneOrOffAlone) {
  write("a.c", std::string(kUnit) + R"(
    struct node { struct node *left, *right; int value; };
    void visit(int*);
    int walk(struct node* n) { if (!n) return 0; visit(&n->value); return walk(n->left) + walk(n->right); }
    static void drop(struct node* n) { if (n) { drop(n->left); visit(0); drop(n->right); } }
    void clear(struct node* n) { drop(n); })");
  for (const PropertyRow& row : kProperties) {
    for (Mode mode : {Mode{}, kFullMode}) {
      mode[row.id] = row.max - mode[row.id];
      write("modes/default.hmod", format_hmod(mode));
      ok("MLWRAP_MODES=modes mlwrap gcc -O3 -fchecking -c a.c");
    }
  }
  EXPECT_EQ(count("retries"), 0);
  EXPECT_GT(count("tuned"), kProperties.size());
}

}  // namespace
}  // namespace mlwrap
