#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

constexpr const char* kLoop = R"(
#define SPIN(n) unsigned x = 1; for (unsigned i = 0; i < (n); i++) x = x * 33 + (x >> 7); return x
)";

class ProfileTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("spin.h", kLoop);
    write("busy.c", R"(#include "spin.h"
      __attribute__((noinline)) static unsigned work(unsigned n, int unused) { SPIN(n); }
      unsigned busy(unsigned n) { return work(n, 0) + 1; })");
    write("idle.c", R"(#include "spin.h"
      __attribute__((noinline)) static unsigned work(unsigned n, int unused) { SPIN(n); }
      unsigned idle(unsigned n) { return work(n, 0) + 1; }
      #ifdef NEWER
      unsigned newer(unsigned n) { SPIN(n); }
      #endif)");
    write("library.cc", R"(#include "spin.h"
      namespace maths { unsigned spin(unsigned n) { SPIN(n); } unsigned spin(char n) { SPIN(n); } })");
    write("main.cc", R"(
      extern "C" unsigned busy(unsigned), idle(unsigned);
      namespace maths { unsigned spin(unsigned); }
      int main(int argc, char**) { return argc > 5 ? idle(9) : busy(1e8) + maths::spin(1e8) == 7; })");
  }

  void build_program() {
    ok("gcc -O2 -c busy.c idle.c; g++ -O2 -shared -fPIC library.cc -o library.so;"
       "g++ -O2 main.cc busy.o idle.o ./library.so -o program");
  }

  void expect_heat_is_found() {
    set("MLWRAP_PROFILE", "app.profile");
    ok("for c in busy.c idle.c library.cc; do mlwrap gcc -O2 -DNEWER -c $c; done");
    EXPECT_EQ(function("busy.c", "work")["mode"], "full");
    EXPECT_THAT(function("busy.c", "work")["symbol"].dump(), HasSubstr("work.")) << "a clone";
    EXPECT_EQ(function("idle.c", "work")["reason"], "profile_cold");
    EXPECT_EQ(function("idle.c", "newer")["reason"], "new_function");
    EXPECT_EQ(function("library.cc", "maths::spin(unsigned int)")["mode"], "full");
    EXPECT_EQ(function("library.cc", "maths::spin(char)")["reason"], "profile_cold");
  }
};

TEST_F(ProfileTest, RecordTellsStaticsClonesOverloadsAndLibrariesApart) {
  build_program();
  ok("mlwrap profile record -o app.profile -- ./program");
  expect_heat_is_found();

  ok("mlwrap train -o own.json; MLWRAP_PROFILE= MLWRAP_MODEL=own.json mlwrap gcc -O2 -c idle.c");
  EXPECT_THAT(explain("idle.c")["origin"].dump(),
              Not(HasSubstr(Json::parse(ok("mlwrap model show --json"))["id"].get<std::string>())));
  EXPECT_EQ(function("idle.c", "work")["reason"], "model");
}

TEST_F(ProfileTest, ImportReadsPerfData) {
  build_program();
  ok("perf record -g -e cpu-clock:u -o perf.data ./program; mlwrap profile import -o app.profile "
     "perf.data");
  expect_heat_is_found();
}

TEST_F(ProfileTest, ImportReadsNamesAndHotCodeKeepsWhatItInlines) {
  write("a.c", R"(
    int helper(int x) { return x * x + 3; }
    int hot(int x) { return helper(x) + 1; }
    int other(int x) { return x * 5; })");
  write("names.txt", "\xEF\xBB\xBF# from the wiki\r\n\r\n  hot \r\n");
  ok("mlwrap profile import -o p names.txt; MLWRAP_PROFILE=p mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(function("a.c", "hot")["reason"], "profile_hot");
  EXPECT_EQ(function("a.c", "helper")["reason"], "inlined_by_hot");
  EXPECT_EQ(function("a.c", "other")["reason"], "profile_cold");
}

TEST_F(ProfileTest, LoopThatTheProfileNeverSawKeepsItsCheapPasses) {
  write("a.c", R"(
    void hot(void) {}
    unsigned unseen(const unsigned char* bytes, int count) {
      unsigned hash = 0;
      for (int i = 0; i < count; i++) hash = (hash << 5 ^ hash >> 27) + bytes[i];
      return hash;
    })");
  write("p", "mlwrap-profile 1\n100 10 hot\n0 50 unseen\n");
  ok("MLWRAP_PROFILE=p mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(function("a.c", "unseen")["reason"], "profile_cold");
  EXPECT_NE(function("a.c", "unseen")["mode"], "bare");
  EXPECT_EQ(function("a.c", "unseen")["refused_a_pass"], true);
}

TEST_F(ProfileTest, FailedWorkloadKeepsTheOldProfile) {
  write("app.profile", "old");
  EXPECT_EQ(sh("mlwrap profile record -o app.profile -- sh -c 'exit 7'").status(), 7);
  EXPECT_EQ(read("app.profile"), "old");
  EXPECT_EQ(ok("ls app.profile*"), "app.profile\n");
}

TEST_F(ProfileTest, BadListNamesTheLine) {
  write("names.txt", "parse\n12% emit\n");
  EXPECT_THAT(sh("mlwrap profile import -o p names.txt").err, HasSubstr("names.txt:2: "));
}

}  // namespace
}  // namespace mlwrap
