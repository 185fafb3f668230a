// Errors and warnings are the plain compiler's, and rarely cost a second compile.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

// The assembler speaks after the modes have had their effect.
constexpr const char* kLateWarning = R"(asm(".warning \"late\"");)";

class MessagesTest : public Sandbox {
 protected:
  void expect_same_messages(const std::string& command) {
    set("MLWRAP_POLICY", "fast");
    expect_as_plain("trap 'rm -f a.o' EXIT; " + command);
  }
};

TEST_F(MessagesTest, FrontEndWarningNeedsNoRetry) {
  write("a.c", std::string(kUnit) + "void f(void) { int unused; }");
  expect_same_messages("$W gcc -O2 -Wall -Wno-such-warning -c a.c");
  EXPECT_EQ(count("tuned"), 1);
  EXPECT_EQ(count("retries"), 0);
}

TEST_F(MessagesTest, SyntaxErrorNeedsNoRetry) {
  write("a.c", std::string(kUnit) + "int broken(");
  expect_same_messages("$W gcc -O2 -c a.c");
  EXPECT_EQ(count("failed"), 1);
  EXPECT_EQ(count("retries"), 0);
}

TEST_F(MessagesTest, LateMessageIsRetriedOnceAndThenRemembered) {
  write("a.c", std::string(kUnit) + kLateWarning);
  expect_same_messages("$W gcc -O2 -pipe -c a.c");
  EXPECT_EQ(count("late_message"), 1);
  EXPECT_THAT(ok("mlwrap explain a.c"), HasSubstr("Warning: late"));
  expect_same_messages("$W gcc -O2 -pipe -DAGAIN -c a.c");
  EXPECT_EQ(count("retries"), 1);
  EXPECT_EQ(count("remembered"), 1);
}

TEST_F(MessagesTest, SilencedUnitIsTunedAgain) {
  set("MLWRAP_POLICY", "fast");
  write("a.c", std::string(kUnit) + kLateWarning);
  ok("mlwrap gcc -O2 -c a.c");
  write("a.c", kUnit);
  ok("mlwrap gcc -O2 -c a.c; mlwrap gcc -O2 -DAGAIN -c a.c");
  EXPECT_EQ(count("tuned"), 1);
}

TEST_F(MessagesTest, NoWarningIsAdded) {
  write("a.c", R"(
    void use(int), copy(char*);
    static inline int get(int* p) { return *p; }
    void f(int flag, int* p) {
      int x; char room[4];
      if (flag) x = 1;
      *p = 2;
      __builtin_memset(room, 0, get(p) == 2 ? 4 : 400); copy(room);
      if (flag) use(x);
    })");
  expect_same_messages("$W gcc -O2 -fno-early-inlining -Wall -Wextra -c a.c");
}

TEST_F(MessagesTest, TerminalGetsColour) {
  write("a.c", std::string(kUnit) + "void f(void) { int unused; }");
  const char* in_terminal = R"(TERM=xterm script -qec "$W gcc -O2 -Wall -c a.c" /dev/null)";
  expect_same_messages(in_terminal);
  EXPECT_THAT(ok(std::string("W=mlwrap; ") + in_terminal), HasSubstr("\033["));
}

TEST_F(MessagesTest, CrashOfTheTunedCompileEndsInThePlainCommand) {
  write("a.c", kUnit);
  write("cc", R"(case "$*" in *-fplugin=*a.c*) kill -SEGV $$;; esac; exec gcc "$@")");
  expect_as_plain("chmod +x cc; $W ./cc -O2 -c a.c");
  EXPECT_EQ(count("own_trouble"), 1);
}

// Only what the optimiser alone could have found may be absent.
TEST_F(MessagesTest, WarningsThatNeedNoOptimiserStay) {
  set("MLWRAP_POLICY", "fast");
  write("a.c", "void free(void*);\nvoid f(void) { char a[4]; free(a); }\n");
  const std::string plain = sh("gcc -O2 -c a.c").err;
  EXPECT_THAT(plain, HasSubstr("free-nonheap-object"));
  EXPECT_EQ(sh("mlwrap gcc -O2 -c a.c").err, plain);
}

}  // namespace
}  // namespace mlwrap
