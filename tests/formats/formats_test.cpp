// What users stored opens whole in every later release. Each folder beside this file was written
// by the release that introduced its formats, and never changes.
#include "remote/parcel.h"
#include "remote/seal.h"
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
  EXPECT_EQ(function("/project/sum.c", "fill")["reason"], "profile_cold");
  EXPECT_THAT(ok("mlwrap train -o new.model"), HasSubstr("from 1 function"));
}

TEST_F(FormatsTest, TimelineIsRead) {
  ok("mlwrap report --all -o page.html --trace trace.json");
  EXPECT_THAT(read("trace.json"),
              testing::ContainsRegex("sum.c.,.cat.:.compiled.*sum.c.,.cat.:.hit.*clock.c"));
  EXPECT_THAT(read("page.html"), HasSubstr("profile: hot"));
}

TEST_F(FormatsTest, StoredModelsAndRowsAreRead) {
  const Json store = Json::parse(ok("mlwrap model list --json"));
  EXPECT_EQ(store["frozen"], true);
  EXPECT_EQ(store["current"], Json::parse(ok("mlwrap model show model.json --json"))["id"]);
  const Json judged =
      Json::parse(ok("mlwrap train --evaluate --json --model model.json training.rows"));
  EXPECT_GT(judged["oracle"]["speedup"], 1);
}

TEST_F(FormatsTest, TreesAndChoosersAreRead) {
  EXPECT_EQ(
      ok("mlwrap features evaluate sum.trees --loops -f 'count(set[1: mem])' | tail -2 | sort"),
      "\"fill\",1,1\n\"total\",1,0\n");
  Json model = Json::parse(read("model.json"));
  model.update(Json::parse(read("choosers.json")));
  write("model.json", model.dump());
  write("sum.c", kUnit);
  ok("MLWRAP_PROFILE=profile MLWRAP_MODEL=model.json mlwrap gcc -O2 -fno-tree-vectorize -c sum.c");
  EXPECT_EQ(function("sum.c", "total")["extras"], "UNROLL.FACTOR.1=4");
}

TEST_F(FormatsTest, ProfileModesAndModelAreUsed) {
  write("sum.c", kUnit);
  ok("MLWRAP_PROFILE=profile MLWRAP_MODES=modes MLWRAP_MODEL=model.json mlwrap gcc -O2 -c sum.c");
  EXPECT_EQ(function("sum.c", "total")["reason"], "profile_hot");
  EXPECT_EQ(function("sum.c", "fill")["mode"], "plain");
  EXPECT_EQ(function("sum.c", "fill")["refused_a_pass"], true);
}

TEST(RemoteFormat, Version1Opens) {
  const std::string entry = "ee5da96cc7425bb3824221976ffad7acf23368c0b6a50b8dcda9325a";
  const std::string bytes = read_file(SOURCE_FOLDER "/tests/formats/version-1/remote/" +
                                      remote::name_for("sesame", entry))
                                .value();
  const auto parcel = remote::unseal("sesame", entry, bytes).and_then(remote::open_parcel);
  ASSERT_TRUE(parcel);
  EXPECT_EQ(parcel->front().name, entry);
  EXPECT_EQ(parcel->front().bookmark.label(), "trail/7/2");
  EXPECT_TRUE(parcel->front().conditions());
}

}  // namespace
}  // namespace mlwrap
