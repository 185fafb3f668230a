// Policies, profiles, pins and models decide which results a call may have.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class KeysTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    write("b.c", "int other(int* p, int n) { int s = 0; while (n--) s += p[n]; return s; }");
  }
  void build() { ok("mlwrap gcc -O2 -c a.c; mlwrap gcc -O2 -c b.c"); }
};

TEST_F(KeysTest, ExactNeverGetsATunedObject) {
  ok("for i in 1 2; do MLWRAP_POLICY=fast mlwrap gcc -O2 -c a.c; done");
  expect_as_plain("MLWRAP_POLICY=exact $W gcc -O2 -c a.c");
  EXPECT_EQ(count("hits"), 1);
  EXPECT_THAT(ok("mlwrap explain a.c"), HasSubstr("became (policy exact)"));
}

TEST_F(KeysTest, HitIsExplainedWithItsModesAndSavesTime) {
  set("MLWRAP_POLICY", "fast");
  ok("mlwrap gcc -O2 -c a.c; mlwrap -z; mlwrap gcc -O2 -c a.c -o again.o; cmp a.o again.o");
  EXPECT_EQ(explain("a.c")["hit"], true);
  EXPECT_EQ(function("again.o", "total")["mode"], "bare");
  EXPECT_GT(count("saved_us"), 0);
}

TEST_F(KeysTest, NewProfileRecompilesOnlyWhatItChanges) {
  set("MLWRAP_PROFILE", "p");
  write("p", "mlwrap-profile 1\nhot total\n");
  build();
  write("p", "mlwrap-profile 1\nhot total\nhot other\n");
  build();
  EXPECT_EQ(explain("a.c")["hit"], true);
  EXPECT_THAT(explain("b.c")["miss"].dump(), HasSubstr("and is now full"));
  write("p", "mlwrap-profile 1\nhot total\n");
  build();
  EXPECT_EQ(count("hits"), 3);
}

TEST_F(KeysTest, NewPinRecompilesOnlyWhatItChanges) {
  set("MLWRAP_POLICY", "fast");
  build();
  write("modes/modes.json", R"({"lean": ["fill"]})");
  set("MLWRAP_MODES", "modes");
  build();
  EXPECT_EQ(explain("a.c")["miss"]["reason"], "modes_changed");
  EXPECT_EQ(explain("b.c")["hit"], true);
  set("MLWRAP_MODES", "");
  build();
  EXPECT_EQ(function("a.c", "fill")["mode"], "bare");
}

TEST_F(KeysTest, PinnedModelIsPartOfTheKey) {
  build();
  ok("cp " SOURCE_FOLDER "/predictor/default_model.json m.json");
  set("MLWRAP_MODEL", "m.json");
  build();
  EXPECT_EQ(count("hits"), 0);
  build();
  ok("sed -i 's/\"run_time_worth\": /&1/' m.json");
  build();
  EXPECT_EQ(count("hits"), 2);
}

TEST_F(KeysTest, RetriedUnitIsStoredToo) {
  set("MLWRAP_POLICY", "fast");
  write("a.c", std::string(kUnit) + R"(asm(".warning \"late\"");)");
  for (int i = 0; i < 2; ++i) expect_as_plain("$W gcc -O2 -pipe -c a.c");
  EXPECT_EQ(count("retries"), 1);
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(KeysTest, CallsWithOneKeyCompileOnce) {
  ok("seq 16 | xargs -P16 -I{} mlwrap gcc -O2 -c a.c -o {}.o; cmp 1.o 16.o");
  EXPECT_EQ(count("misses"), 1);
  EXPECT_EQ(count("hits"), 15);
}

TEST_F(KeysTest, NobodyWaitsForASuspendedOrKilledCall) {
  // The first call's compiler waits at the gate, which it then takes away.
  write(
      "cc",
      R"(case "$*" in *a.c*) if [ -p gate ]; then mv gate used; read go <used; fi;; esac; exec gcc "$@")");
  for (const char* signal : {"STOP", "KILL"}) {
    ok(std::string("chmod +x cc; mkfifo gate; F='./cc -c a.c -D") + signal + R"('; mlwrap $F &
       until test -e used; do sleep 0.01; done; exec 9>used; kill -)" +
       signal + " $!; mlwrap $F; kill -9 $! || true; rm used");
  }
  EXPECT_EQ(count("misses"), 2);
}

TEST_F(KeysTest, ReadOnlyRecacheAndOff) {
  ok("MLWRAP_READ_ONLY=1 mlwrap gcc -c a.c; MLWRAP_CACHE=off mlwrap gcc -c a.c; mlwrap gcc -c a.c");
  EXPECT_EQ(count("hits"), 0);
  ok("MLWRAP_READ_ONLY=1 mlwrap gcc -c a.c; MLWRAP_RECACHE=1 mlwrap gcc -c a.c; mlwrap gcc -c a.c");
  EXPECT_EQ(count("hits"), 2);
  EXPECT_EQ(Json::parse(ok("mlwrap cache --json"))["entries"], 1);
}

}  // namespace
}  // namespace mlwrap
