// What users stored opens whole in every later release. Each folder beside this file was written
// by the release that introduced its formats, and never changes.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class FormatsTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    ok("cp -r '" SOURCE_FOLDER "/tests/formats/version-1/.' .");
    set("MLWRAP_DIR", path("state"));
  }
};

TEST_F(FormatsTest, CountersKeepTheirPlaces) {
  EXPECT_EQ(count("hits"), 1);
  EXPECT_EQ(count("misses"), 2);
  EXPECT_EQ(count("query"), 1);
  EXPECT_EQ(count("first_compile"), 2);
  EXPECT_EQ(count("uses_clock"), 1);
}

TEST_F(FormatsTest, EntriesAndLogsAreRead) {
  EXPECT_EQ(Json::parse(ok("mlwrap cache --json"))["entries"], 1);
  EXPECT_EQ(Json::parse(ok("mlwrap cache verify --json"))["entries"], 1);
  EXPECT_EQ(explain("/project/sum.c")["hit"], true);
  const Json total = function("/project/sum.c", "total");
  EXPECT_EQ(total["mode"], "full");
  EXPECT_EQ(total["reason"], "profile_hot");
  EXPECT_EQ(total["features"]["loops"], 1);
  EXPECT_EQ(function("/project/sum.c", "fill")["properties"]["COMBINE.ENABLED"], 0);
  EXPECT_THAT(ok("mlwrap train -o new.model"), HasSubstr("2 functions"));
}

TEST_F(FormatsTest, ProfileModesAndModelAreUsed) {
  write("sum.c", kUnit);
  ok("MLWRAP_PROFILE=profile MLWRAP_MODES=modes MLWRAP_MODEL=model.json mlwrap gcc -O2 -c sum.c");
  EXPECT_EQ(function("sum.c", "total")["reason"], "profile_hot");
  EXPECT_EQ(function("sum.c", "fill")["mode"], "plain");
  EXPECT_EQ(function("sum.c", "fill")["refused_a_pass"], true);
}

}  // namespace
}  // namespace mlwrap
