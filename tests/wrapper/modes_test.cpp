#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class ModesTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    set("MLWRAP_MODES", "modes");
  }
};

TEST_F(ModesTest, PinsBeatAttributesAndTheDefaultCoversTheRest) {
  write("a.c", std::string(kUnit) + "__attribute__((hot)) int tot2(int x) { return x * 3; }");
  write("modes/modes.json", R"({"pinned": ["tot*"]})");
  write("modes/pinned.hmod", "COMBINE.ENABLED=0\nSCALS.MAXPASS=1\n");
  write("modes/default.hmod", "");
  ok("mlwrap gcc -O2 -c a.c");
  const Json total = function("a.c", "total");
  EXPECT_EQ(total["mode"], "pinned");
  EXPECT_EQ(total["property_us"]["COMBINE.ENABLED"], 0);
  EXPECT_GT(total["property_us"]["PRE.ENABLED"], 0);
  EXPECT_EQ(function("a.c", "tot2")["mode"], "pinned");
  EXPECT_EQ(function("a.c", "fill")["refused_a_pass"], false);
}

TEST_F(ModesTest, ExportGivesTheSameObjectAgain) {
  write("a.cc", std::string(kUnit) + R"(
    struct A { int operator[](int*); }; int A::operator[](int* p) { return total(p, 9); }
    [[gnu::cold]] int rare(int* p) { return *p * 7; })");
  ok("MLWRAP_MODES= MLWRAP_POLICY=fast mlwrap g++ -O2 -c a.cc; mlwrap explain a.cc --export modes");
  ok("mlwrap g++ -O2 -c a.cc -o again.o -DAGAIN; cmp a.o again.o");
  EXPECT_EQ(count("tuned"), 2);
  EXPECT_THAT(sh("mlwrap explain a.cc --export modes").err, HasSubstr("already holds modes"));
}

TEST_F(ModesTest, BadLineIsNamedAndTheBuildGoesOn) {
  write("modes/default.hmod", "# fine\nUNROLL.ENABLED=7\n");
  const Finished finished = sh("mlwrap gcc -O2 -c a.c; gcc -O2 -c a.c -o plain.o; cmp a.o plain.o");
  EXPECT_EQ(finished.status(), 0);
  EXPECT_THAT(finished.err, HasSubstr("default.hmod:2: "));
  EXPECT_EQ(count("bad_setting"), 1);
}

TEST_F(ModesTest, ModeWithoutAFileIsNamed) {
  write("modes/modes.json", "{\n  \"lean\": [\"fill\"],\n  \"quick\": [\"total\"]\n}");
  EXPECT_THAT(sh("mlwrap gcc -O2 -c a.c").err, HasSubstr("modes.json:3: mode 'quick' has no file"));
}

TEST_F(ModesTest, EditTakesEffectAtOnce) {
  for (const int level : {0, 1, 0}) {
    write("modes/default.hmod", "DOM.MAXPASS=" + std::to_string(level));
    ok("mlwrap gcc -O2 -c a.c");
    EXPECT_EQ(function("a.c", "fill")["properties"]["DOM.MAXPASS"], level);
  }
}

}  // namespace
}  // namespace mlwrap
