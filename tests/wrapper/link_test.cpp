// With -flto, the modes are chosen in the link.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class LinkTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    write("main.c", R"(#include <stdio.h>
int total(const int*, int); void fill(int*, int, int);
__attribute__((noipa)) static int mix(int* v, int n) { fill(v, n, n); return total(v, n); }
int main(int argc, char** argv) { int v[99]; printf("%d\n", mix(v, 98 + argc)); return !argv; }
)");
    ok("mlwrap gcc -O2 -g -flto -c a.c; mlwrap gcc -O2 -g -flto -c main.c");
  }
};

TEST_F(LinkTest, EveryWayToDivideTheWorkGetsModes) {
  const std::string expected = ok("gcc -O2 -flto a.o main.o -o plain; $RUN ./plain");
  for (const char* options : {"-flto", "-flto=2 -flto-partition=max", "-flto -flto-partition=max",
                              "-flto -flto-partition=none"}) {
    const std::string link = std::string("gcc -O2 -g -fchecking a.o main.o -o app 2>&1 ") + options;
    const std::string messages = ok(link);
    EXPECT_EQ(ok("mlwrap -z; mlwrap " + link + "; $RUN ./app"), messages + expected);
    EXPECT_EQ(count("links"), 1) << options;
    EXPECT_EQ(count("tuned"), 1);
    EXPECT_EQ(count("functions"), 2);
    EXPECT_THAT(ok("readelf -p .comment app"), HasSubstr("mlwrap policy=balanced"));
    EXPECT_THAT(ok("readelf -wi app"), Not(HasSubstr("mlwrap_gcc")));
  }
}

TEST_F(LinkTest, ProfileFindsAStaticWithoutItsFile) {
  write("profile", "mlwrap-profile 1\nbinary app\n900 50 main.c:mix\n0 50 main\n");
  ok("MLWRAP_PROFILE=profile mlwrap gcc -O2 -flto a.o main.o -o app");
  EXPECT_EQ(function("app", "mix")["reason"], "profile_hot");
  EXPECT_EQ(function("app", "mix")["refused_a_pass"], false);
}

TEST_F(LinkTest, StrictestPolicyOfTheProjectCounts) {
  write("mlwrap.json", R"({"policy": {"*": "fast", "a.c": "exact"}})");
  ok("mlwrap gcc -O2 -flto a.o main.o -o app");
  EXPECT_EQ(count("links"), 0);
  EXPECT_THAT(ok("readelf -p .comment app"), Not(HasSubstr("mlwrap")));
}

TEST_F(LinkTest, ObjectsBringTheirProjectAndPolicy) {
  write("sub/mlwrap.json", R"({"profile": "profile"})");
  ok("echo mix >hot; mlwrap profile import -o sub/profile hot; cp main.c sub");
  const std::string link = "; mlwrap gcc -O2 -flto main.o a.o -o app";
  ok("mlwrap gcc -O2 -flto -c sub/main.c" + link);
  EXPECT_EQ(function("app", "mix")["reason"], "profile_hot");
  ok("MLWRAP_POLICY=exact mlwrap gcc -O2 -flto -c a.c" + link);
  EXPECT_EQ(count("links"), 1);
}

TEST_F(LinkTest, MessagesAndFailuresAreThePlainLinks) {
  write("w.c",
        "char d[4]; __attribute__((warning(\"no\"))) void bad(void);\n"
        "__attribute__((used)) int f(int* v, int n) { bad(); while (n--) d[n & 3] += v[n]; return "
        "n; }\n");
  write("bad.c", "void bad(void) {}\n");
  ok("gcc -O2 -flto -c w.c; gcc -c bad.c");
  const std::string link = " gcc -O2 -flto a.o main.o w.o bad.o -o app; rm app";
  for (int round = 0; round < 2; ++round) expect_as_plain("$W" + link);
  EXPECT_EQ(count("late_message"), 1);
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(sh("mlwrap gcc -O2 -flto main.o -o other").status(), 1);
  EXPECT_EQ(count("tuned_failure"), 1);
}

}  // namespace
}  // namespace mlwrap
