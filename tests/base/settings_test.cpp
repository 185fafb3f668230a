#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

using SettingsTest = Sandbox;

TEST_F(SettingsTest, EnvironmentBeatsProjectBeatsUser) {
  EXPECT_EQ(ok("mlwrap config policy"), "balanced\n");
  EXPECT_EQ(ok("mlwrap config policy=full; mlwrap config policy"), "full\n");
  EXPECT_EQ(ok("mlwrap config --project policy=fast; mlwrap config policy"), "fast\n");
  EXPECT_EQ(ok("MLWRAP_POLICY=' Exact ' mlwrap config policy"), "exact\n");
  EXPECT_THAT(ok("mlwrap config"), HasSubstr("policy = fast  (" + path("mlwrap.json")));
}

TEST_F(SettingsTest, PolicyByPathTakesTheLongestPattern) {
  write("mlwrap.json", R"({"policy": {"*": "fast", "src/crypto": "exact"}})");
  write("src/crypto/a.c", kUnit);
  write("src/b.c", kUnit);
  ok("mkdir ../build; cd ../build; mlwrap gcc -O2 -c ../project/src/crypto/a.c; mlwrap gcc -O2 -c "
     "../project/src/b.c");
  EXPECT_EQ(explain("src/crypto/a.c")["policy"], "exact");
  EXPECT_EQ(explain("src/b.c")["policy"], "fast");
}

TEST_F(SettingsTest, FileAsAnEditorSavesItReadsAlike) {
  write("mlwrap.json", "\xEF\xBB\xBF{\r\n\r\n  // for CI\r\n  \"Policy\" : \" FAST\"\r\n}\r\n");
  EXPECT_EQ(ok("mlwrap config policy"), "fast\n");
}

TEST_F(SettingsTest, FaultsNameFileLineAndCause) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"{\n\"dir\": \"/elsewhere\"}", "mlwrap.json:2: a project's file may not set 'dir'"},
           {"{\n\n\"polcy\": \"fast\"}", "mlwrap.json:3: unknown setting 'polcy'"},
           {"{\"policy\": \"quick\"}", "mlwrap.json:1: policy: 'quick' is not one of"},
           {"{\"policy\": \"fast\",\n\"policy\": \"full\"}", "mlwrap.json:"},
           {"{\n\"policy\" \"fast\"}", "mlwrap.json:2: "},
           {std::string(100000, '['), "mlwrap.json:1: "}}) {
    write("mlwrap.json", text);
    const Finished finished = sh("mlwrap config");
    EXPECT_EQ(finished.status(), 1);
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
}

TEST_F(SettingsTest, BadSettingLeavesThePlainCompile) {
  write("a.c", kUnit);
  const Finished finished =
      sh("MLWRAP_POLICY=quick mlwrap gcc -O2 -c a.c; gcc -O2 -c a.c -o plain.o; cmp a.o plain.o");
  EXPECT_EQ(finished.status(), 0);
  EXPECT_THAT(finished.err, HasSubstr("MLWRAP_POLICY"));
}

TEST_F(SettingsTest, InputsPastTheLimitsAreRefusedClearly) {
  ok(R"(echo "{\"policy\": {$(seq -s, -f '"%g": "fast"' 2001)}}" >mlwrap.json)");
  EXPECT_THAT(sh("mlwrap config").err,
              HasSubstr("mlwrap.json:1: an object has more than 2,000 keys"));
  expect_as_plain("rm -f mlwrap.json; $W gcc -c $(printf 'a/%.0s' {1..5000})a.c || echo failed");
}

TEST_F(SettingsTest, SavingNeverLosesComments) {
  write("mlwrap.json", "// why\n{\"policy\": \"full\"}");
  EXPECT_EQ(sh("mlwrap config --project policy=fast").status(), 1);
  EXPECT_EQ(read("mlwrap.json"), "// why\n{\"policy\": \"full\"}");
}

TEST_F(SettingsTest, DisableTouchesNothing) {
  write("a.c", kUnit);
  expect_as_plain("MLWRAP_DISABLE=1 $W gcc -O2 -c a.c; test ! -e $MLWRAP_DIR");
}

}  // namespace
}  // namespace mlwrap
