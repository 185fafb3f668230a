// Each case is a program that leans on the optimiser. Its check passes with plain gcc and with
// mlwrap, and fails once the guard is waived.
#include "predictor/guards.h"

#include "base/files.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct GuardCase {
  const char* name;
  Guard guard;
  const char* source;
  // $CC is the compiler under test, with -O2.
  const char* check;
  // Others that would save the program too.
  GuardSet overlapping = 0;
};

// What `stored` returns is known only to the passes after inlining.
constexpr const char* kHeader = R"(
static inline int stored(int* place, int value) { *place = value; return 0; }
static inline int loaded(int* place) { return *place; }
static inline int same(int value) { return value; }
static inline int is(int a, int b) { return a == b; }
#define LATE(place, value) (stored(place, value), loaded(place))
void missing(int);
int even(int), odd(int);
extern int missing_variable;
)";

constexpr const char* kNothingUndefined = "$CC -c a.c; test $(nm -u a.o | wc -l) = 0";
constexpr const char* kSameCode =
    "$CC -S a.c; gcc -O2 -fno-early-inlining -S a.c -o plain.s; diff -I ident a.s plain.s";
constexpr const char* kRunsInASmallStack =
    "$CC -c a.c; gcc -O2 -DOTHER a.c a.o; ulimit -s 256; $RUN ./a.out";

constexpr std::array kGuardCases{
    GuardCase{"HardeningKeepsItsTrap", Guard::instrumented, R"(
      void use(int*) __attribute__((nonnull));
      void f(int* p) { use((int*)(long)LATE(p, 0)); })",
              "$CC -fisolate-erroneous-paths-attribute -S a.c; grep -qE 'ud2|brk' a.s"},
    GuardCase{"RecursionBehindAnAnd", Guard::recursion, R"(
      #ifdef OTHER
      _Bool all(volatile int*);
      int main(void) { volatile int n = 1000000; return !all(&n); }
      #else
      _Bool all(volatile int* n) { return *n == 0 || ((*n)-- > 0 && all(n)); }
      #endif)",
              kRunsInASmallStack, bit(Guard::tail_call)},
    GuardCase{"TailCallWhoseErrorIsPassedOn", Guard::tail_call, R"(
      #ifdef OTHER
      int odd(int n) { return even(n - 1); }
      int main(void) { return even(1000000); }
      #else
      int even(int n) { if (!n) return 0; int error = odd(n); if (same(error)) return error; return 0; }
      #endif)",
              kRunsInASmallStack, bit(Guard::select)},
    GuardCase{"ConstantWithoutADefinition", Guard::link_assertion, R"(
      #include <algorithm>
      struct Pool { static const int kLimit = 64; };
      int f(int n) { return odd(std::min(n, Pool::kLimit)); })",
              "$CC -x c++ -c a.c; test $(nm -u a.o | grep -c kLimit) = 0", bit(Guard::tail_call)},
    GuardCase{"FeatureThatIsCompiledOut", Guard::constant_branch, R"(
      volatile int noise;
      int f(int packed, int loud) {
        int error = 0;
        if (packed) error = -1;
        if (loud) { noise++; noise++; noise++; noise++; }
        if (error) return error;
        if (packed) missing(loud);
        return 0;
      })",
              kNothingUndefined},
    GuardCase{"FeatureThatAFlagRefuses", Guard::constant_branch, R"(
      volatile int noise;
      static inline void refuse(int packed) { if (packed) { noise++; __builtin_trap(); } }
      void f(int n) { int packed = n > 1; refuse(packed); noise++; if (packed) missing(n); })",
              kNothingUndefined},
    GuardCase{"FeatureThatAFieldSwitchesOff", Guard::constant_branch,
              "void f(int* p) { if (LATE(p, 0)) missing(1); }", kNothingUndefined},
    GuardCase{"FeatureAboveTheHighestLevel", Guard::constant_branch, R"(
      static inline int level(int wanted) { return wanted > 1 ? 1 : wanted; }
      void f(int wanted, volatile int* p) { int now = level(wanted); if (*p) now = *p = 0; if (is(now, 5)) missing(1); })",
              kNothingUndefined},
    GuardCase{
        "CompilersOwnProfile", Guard::feedback, kUnit,
        "F='-fprofile-use -Wno-missing-profile -S a.c'; $CC $F; gcc -O2 $F -o plain.s; cmp a.s "
        "plain.s"},
    GuardCase{"SmallCodeStaysSmall", Guard::size, kUnit,
              "$CC -Os -c a.c; ours=$(size a.o); gcc -Os -c a.c; test \"$ours\" = \"$(size a.o)\""},
    GuardCase{"RedBuildStaysRed", Guard::fatal_warnings, R"(
      int table[4];
      int f(int* p) { return table[LATE(p, 9)]; })",
              "$CC -Wall -Werror -c a.c && exit 1; true"},
    GuardCase{"RedByPragmaStaysRed", Guard::fatal_warnings, R"(
      #pragma GCC diagnostic error "-Warray-bounds"
      int table[4];
      int f(int* p) { return table[LATE(p, 9)]; })",
              "$CC -c a.c && exit 1; true"},
    GuardCase{"FrameStaysUnderItsLimit", Guard::fatal_frame_limit, R"(
      int f(int x) { int room[500]; return LATE(room + 7, x); })",
              "$CC -Werror=frame-larger-than=1000 -c a.c"},
    GuardCase{"BuildBugOn", Guard::error_call, R"(
      void bug(void) __attribute__((error("BUILD_BUG_ON")));
      void f(int* p) { if (LATE(p, 1) != 1) bug(); })",
              "$CC -c a.c", bit(Guard::constant_branch)},
    GuardCase{
        "FortifyStillRefusesOpenWithoutMode", Guard::error_call, R"(
      #include <fcntl.h>
      int f(const char* name, int* p) { return open(name, LATE(p, FLAGS)); })",
        "F='-D_FORTIFY_SOURCE=2 -c a.c -DFLAGS'; $CC $F=O_RDONLY -o b.o; $CC $F=O_CREAT && exit "
        "1; true",
        bit(Guard::constant_test)},
    GuardCase{"ConstantIsSeenAsConstant", Guard::constant_test, R"(
      static inline int known(int x) { return __builtin_constant_p(x); }
      int place;
      int main(void) { return !known(LATE(&place, 5)); })",
              "$CC -c a.c; gcc a.o; $RUN ./a.out"},
    GuardCase{"SumOverAConstTable", Guard::constant_branch, R"(
      static const int table[] = {1, 2, 3, 4};
      void f(void) { int sum = 0; for (int i = 0; i < 4; i++) sum += table[i]; if (sum != 10) missing(sum); })",
              kNothingUndefined},
    GuardCase{"VariableReadForADeadArm", Guard::constant_branch, R"(
      static const int table[] = {1, 2, 3, 4};
      int f(void) {
        int sum = 0, other = missing_variable;
        for (int i = 0; i < 4; i++) sum += table[i];
        return sum == 10 ? 1 : 1000 / other;
      })",
              kNothingUndefined, bit(Guard::straight_select)},
    GuardCase{"TableNamedByADeadArm", Guard::constant_branch, R"(
      static const int table[] = {1, 2, 3, 4};
      static void (*const calls[])(int) = {missing, 0};
      void f(int n) { int sum = 0; for (int i = 0; i < 4; i++) sum += table[i]; if (sum != 10) calls[n](n); })",
              kNothingUndefined},
    GuardCase{"StateMachineWithNoOtherState", Guard::constant_branch, R"(
      int f(const char* text) {
        for (int state = 1;; text++) {
          if (is(state, 1)) state = odd(*text) ? 2 : 1;
          else if (is(state, 2)) { if (even(*text)) return 0; state = 1; }
          else missing(state);
        }
      })",
              "$CC -c a.c; test $(nm -u a.o | grep -c missing) = 0"},
    GuardCase{"LinkError", Guard::link_assertion, R"(
      void link_error(void);
      void f(int* p) { if (LATE(p, 1) != 1) link_error(); })",
              kNothingUndefined, bit(Guard::constant_branch)},
    GuardCase{"SquareNeedsNoMathsLibrary", Guard::helper_call, R"(
      #include <math.h>
      double f(double x, int* p) { return x * pow(3, LATE(p, 2)); })",
              kNothingUndefined},
    GuardCase{"WideDivisionNeedsNoHelper", Guard::helper_call, R"(
      unsigned __int128 f(unsigned __int128 x, int* p) { return x / LATE(p, 8); })",
              kNothingUndefined},
    GuardCase{"ComparisonNeedsNoLibrary", Guard::string_call, R"(
      int f(char* a, char* b, int* p) { return __builtin_memcmp(a, b, LATE(p, 8)) == 0; })",
              kNothingUndefined},
    GuardCase{"HoistedProductIsNotFused", Guard::floating_point, R"(
      void f(double* c, double a, double b, int n) { for (int i = 0; i < n; i++) c[i] = a * b - c[i]; })",
              "F=; [[ $RUN ]] || F=-mfma; $CC $F -S a.c; gcc -O2 $F -S a.c -o plain.s; diff -I "
              "ident a.s plain.s"},
    GuardCase{"MutualRecursionWithALocalArray", Guard::tail_call_scope, R"(
      #ifdef OTHER
      int odd(int n) { return n == 0 ? 0 : even(n - 1); }
      int main(void) { return !even(10000000); }
      #else
      int even(int n) { int steps[2] = {1, 1}; return n == 0 ? 1 : odd(n - loaded(steps + (n & 1))); }
      #endif)",
              kRunsInASmallStack},
    GuardCase{"MutualRecursionWithTheResultInMemory", Guard::tail_call, R"(
      #ifdef OTHER
      int odd(int n) { return n == 0 ? 0 : even(n - 1); }
      int main(void) { return !even(10000000); }
      #else
      int even(int n) { int result[2]; return n == 0 ? 1 : LATE(result + 1, odd(n - 1)); }
      #endif)",
              kRunsInASmallStack},
    GuardCase{"SelfRecursion", Guard::recursion, R"(
      long down(long, int*);
      #ifdef OTHER
      int main(void) { int place; return down(10000000, &place) != 0; }
      #else
      long down(long n, int* p) {
        if (n == 0) return 0;
        int zero = LATE(p, 0);
        return down(n - 1, p) | zero;
      }
      #endif)",
              kRunsInASmallStack},
    GuardCase{"SelectBesideACall", Guard::select, R"(
      int f(int secret, int a, int b) { missing(secret ? a : b); return 0; })",
              "$CC -S a.c; grep -qE 'cmov|csel' a.s"},
    GuardCase{"ConstantTimeSelect", Guard::straight_select, R"(
      int f(int secret, int a, int b) { return secret ? a : b; })",
              "$CC -S a.c; grep -qE 'cmov|csel' a.s"},
    GuardCase{"AssemblyInADeadArm", Guard::assembly, R"(
      void f(int* p) { if (LATE(p, 1) != 1) asm volatile("call nowhere"); })",
              kNothingUndefined, bit(Guard::straight_select)},
    GuardCase{"PatchedCallKeepsItsForm", Guard::assembly_memory, R"(
      struct { void* other[3]; void (*op)(void); } ops;
      void f(int n, int* p) {
        while (n--) asm volatile("call *%[op]" : : [op] "m"(ops.other[LATE(p, 2)]) : "memory");
      })",
              R"($CC -fno-pie -S a.c; grep -q 'call \*ops+16' a.s)"},
    GuardCase{"ImmediateOperand", Guard::assembly_memory, R"(
      void f(int* p) { asm volatile(".long %c0" : : "i"(LATE(p, 2))); })",
              "$CC -c a.c"},
    GuardCase{"IntrinsicGetsItsConstant", Guard::intrinsic, R"(
      #include <emmintrin.h>
      __m128i f(__m128i v, int* p) { return _mm_slli_si128(v, LATE(p, 2)); })",
              "$CC -c a.c"},
    GuardCase{"SetjmpKeepsItsRegisters", Guard::unusual_frame, R"(
      #include <setjmp.h>
      jmp_buf back;
      int f(int n) { int i = 0; if (setjmp(back)) return i; for (; i < n; i++) missing(i * 3); return n; })",
              kSameCode},
    GuardCase{"HashThatOverflowsIsMaskedAsElsewhere", Guard::signed_hash, R"(
      int f(const unsigned char* text, int n, int* p) {
        int hash = LATE(p, 7);
        while (n--) hash = hash * hash + *text++;
        return hash & 0x7fffffff;
      })",
              "$CC -S a.c; test $(grep -c 2147483647 a.s) = 0"},
    GuardCase{"UnrollPragma", Guard::loop_pragma, R"(
      void f(void) {
        #pragma GCC unroll 4
        for (int i = 0; i < 4; i++) missing(i);
      })",
              "$CC -S a.c; test $(grep -c missing a.s) = 4"},
    GuardCase{"SectionNamesNoDiscardedCode", Guard::section, R"(
      __attribute__((section(".exit.text"), noipa)) void on_exit_only(int n) { }
      __attribute__((section(".init.text"))) void f(int* p) { if (LATE(p, 1) != 1) on_exit_only(1); })",
              "$CC -S a.c; test $(grep -cE '\\s(call|jmp|bl?)\\son_exit_only' a.s) = 0"},
};

class GuardTest : public Sandbox, public testing::WithParamInterface<GuardCase> {};

TEST_P(GuardTest, GoesWrongOnlyWithoutIt) {
  const std::string guard(kGuards[index_of(GetParam().guard)].name);
  write("late.h", kHeader);
  write("a.c", std::string("#include \"late.h\"\n") + GetParam().source);
  const auto with = [](const std::string& launcher) {
    return "CC='" + launcher + " gcc -O2 -fno-early-inlining'; " + GetParam().check;
  };
  set("MLWRAP_POLICY", "fast");
  SKIP_FOR_ANOTHER_COMPILER_IF(sh(with("")).status() != 0);
  if (!is_another_compiler()) {
    ok(with(""));
    EXPECT_NE(
        sh(with("waiving_cc " + std::to_string(bit(GetParam().guard) | GetParam().overlapping)))
            .status(),
        0);
  }
  ok("rm -f a.o; " + with("mlwrap"));
  const Json record = explain("a.c");
  if (record["ending"] == "compiled") {
    EXPECT_THAT(record["functions"].dump(), HasSubstr('"' + guard + '"'));
  } else {
    EXPECT_EQ(count("tuned_failure"), 1) << "a red build is the only excuse for a retry";
    EXPECT_FALSE(file_exists(path("a.o")));
  }
}

INSTANTIATE_TEST_SUITE_P(All, GuardTest, testing::ValuesIn(kGuardCases), kByName);

TEST(Guards, TablesFollowTheirEnums) {
  EXPECT_TRUE(follows_its_enum(kGuards));
  EXPECT_TRUE(follows_its_enum(kTiers));
}

TEST(Guards, EachHasACase) {
  for (const GuardRow& row : kGuards) {
    EXPECT_NE(std::ranges::find(kGuardCases, row.id, &GuardCase::guard), kGuardCases.end())
        << row.name;
  }
}

using UnguardedTest = Sandbox;

TEST_F(UnguardedTest, OrdinaryCodeGetsNoGuard) {
  write("calls.h", "int log_it(int); void keep(int*);");
  write("a.c", R"(#include "calls.h"
    int counted_loop(void) { for (int i = 0; i < 40; i++) log_it(i); return 0; }
    int escaped_local(void) { int x; keep(&x); return log_it(x); }
    int tree_walk(int* p, int n) { if (n) { tree_walk(p, n / 2); log_it(n); } return 0; })");
  ok("MLWRAP_POLICY=fast mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("functions_tuned"), 3);
  EXPECT_EQ(count("functions_guarded"), 0) << explain("a.c");
}

TEST_F(UnguardedTest, CodeAfterACalleeThatTurnsOutNeverToReturnIsDropped) {
  write("calls.h", "void missing(int); void stop(void) __attribute__((noreturn));");
  write("a.c", R"(#include "calls.h"
    __attribute__((noinline)) static void check(int unsupported) { if (unsupported) stop(); }
    void f(int n) { check(1); missing(n); })");
  set("MLWRAP_POLICY", "fast");
  EXPECT_EQ(ok("mlwrap gcc -O2 -c a.c; nm -u a.o"), ok("gcc -O2 -c a.c; nm -u a.o"));
  EXPECT_EQ(count("tuned"), 1);
}

}  // namespace
}  // namespace mlwrap
