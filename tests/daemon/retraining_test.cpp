#include <format>

#include "predictor/model.h"
#include "tests/support/servers.h"

namespace mlwrap {
namespace {

class RetrainingTest : public ServerSandbox {
 protected:
  void SetUp() override {
    ServerSandbox::SetUp();
    write("a.c", kUnit);
    std::string many = "void note(int);\n";
    for (int i = 0; i < 150; ++i) {
      many += std::format(
          "int f{0}(int* v, int n) {{ int s = {0}; for (int i = 0; i < n; i++) "
          "{{ s += v[i] {1} {0}; if (v[i + 1] > {0}) note(s); }} return s; }}\n",
          i, "*+^|&"[i % 5]);
    }
    write("many.c", many);
  }

  // One that takes every step to change every function, and so has much to learn. Gives its id.
  std::string import_naive_model(double worth_factor = 100) {
    Model model = Model::shipped();
    model.run_time_worth *= worth_factor;
    for (StepModel& step : model.steps) step.changes = {.bias = 3};
    write("naive.model", model.to_json());
    ok("mlwrap model import naive.model");
    return model.sealed().id;
  }

  Json models() { return Json::parse(ok("mlwrap model list --json")); }

  std::vector<std::string> sampled(const std::string& options) {
    ok("MLWRAP_SAMPLE=16 mlwrap gcc -O2 -c many.c " + options);
    std::vector<std::string> names;
    const Json record = explain("many.c");
    for (const Json& function : record["functions"]) {
      if (function["reason"] != "sampled") continue;
      EXPECT_EQ(function["refused_a_pass"], false);
      EXPECT_THAT(function["changed_by"], testing::Contains("COMBINE.ENABLED=1"));
      names.push_back(function["name"]);
    }
    return names;
  }
};

TEST_F(RetrainingTest, SampleIsSeededByTheCode) {
  const auto first = sampled("");
  EXPECT_THAT(first.size(), testing::AllOf(testing::Gt(1), testing::Lt(30)));
  EXPECT_EQ(sampled("-g -o other.o"), first);
  EXPECT_NE(sampled("-Df0=renamed"), first);
}

TEST_F(RetrainingTest, TeamSharesLogsAndAModelThatPassesTheTest) {
  start_redis();
  EXPECT_THAT(sh("mlwrap remote fetch model").err, HasSubstr("no intact model"));
  const std::string publish =
      "MLWRAP_SAMPLE=1 mlwrap gcc -O2 -c $SOURCES; mlwrap remote publish log";
  EXPECT_EQ(ok("SOURCES=many.c; " + publish), "Published 150 functions.\n");
  move_to("second");
  ok("SOURCES=a.c; " + publish + "; " + publish);

  move_to("trainer");
  const std::string naive = import_naive_model();
  EXPECT_EQ(ok("mlwrap remote fetch log team.rows"), "152 functions.\n");
  ok("mlwrap train team.rows; mlwrap remote publish model");
  ok("mlwrap gcc -O2 -c many.c");
  const std::string trained = models()["current"];
  ASSERT_NE(trained, naive);

  move_to("user");
  import_naive_model();
  ok("mlwrap gcc -O2 -c many.c");
  EXPECT_EQ(count("remote_hits"), 1);
  EXPECT_EQ(models()["current"], naive);
  ok("mlwrap remote fetch model; mlwrap remote fetch model");
  ok("mlwrap remote publish model naive.model");
  EXPECT_THAT(sh("mlwrap remote fetch model").err, HasSubstr("refused, as it is no better"));
  EXPECT_EQ(models()["current"], trained);

  move_to("trainer");
  ok("mlwrap model rollback; mlwrap remote publish model");
  move_to("user");
  ok("mlwrap remote fetch model; mlwrap gcc -O2 -c many.c");
  EXPECT_EQ(models()["current"], naive);
  EXPECT_EQ(count("misses"), 1);
}

TEST_F(RetrainingTest, TeamSharesAProfile) {
  start_nginx();
  ok("echo total > hot; mlwrap profile import -o one hot; mlwrap remote publish profile one");
  ok("mlwrap remote fetch profile two; cmp one two; ! mlwrap remote fetch profile two --name "
     "other");
  EXPECT_THAT(sh("mlwrap remote publish profile a.c").err, HasSubstr("a.c:"));
  EXPECT_THAT(sh("mlwrap remote fetch profile").err, HasSubstr("name a file"));
}

TEST_F(RetrainingTest, WatchingChangesNoCode) {
  ok("MLWRAP_SAMPLE=1 mlwrap gcc -O2 -c many.c; gcc -O2 -c many.c -o plain.o; cmp many.o plain.o");
  EXPECT_EQ(function("many.c", "f7")["reason"], "sampled");
}

TEST_F(RetrainingTest, IdleDaemonImprovesTheModelAndKeepsTheCache) {
  const std::string naive = import_naive_model();
  set("MLWRAP_IDLE_SECONDS", "2");
  ok("mlwrap gcc -O2 -c a.c; MLWRAP_SAMPLE=1 mlwrap gcc -O2 -c many.c");
  const Json before = function("a.c", "total")["properties"];
  ok("until mlwrap model list | grep -q 'Last retraining'; do sleep 0.1; done");
  const Json store = models();
  ASSERT_THAT(store["last_retraining"].dump(), HasSubstr("accepted"));
  EXPECT_NE(store["current"], naive);

  ok("mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("hits"), 1);
  ok("mlwrap gcc -O2 -c a.c -DNEW");
  EXPECT_THAT(explain("a.c")["origin"].dump(), HasSubstr(store["current"].get<std::string>()));
  EXPECT_NE(function("a.c", "total")["properties"], before);
  EXPECT_THAT(ok("mlwrap train"), HasSubstr("no better than the current model"));
}

TEST_F(RetrainingTest, NewModelDoesNotHideANewProfile) {
  write("warm", "mlwrap-profile 1\n970 10 other\n30 5000 total\n");
  write("hot", "mlwrap-profile 1\n510 10 other\n490 5000 total\n");
  ok("MLWRAP_PROFILE=warm mlwrap gcc -O2 -c a.c");
  ASSERT_NE(function("a.c", "total")["mode"], "full");
  import_naive_model();
  ok("MLWRAP_PROFILE=hot mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(function("a.c", "total")["mode"], "full");
}

TEST_F(RetrainingTest, FrozenModelStays) {
  const std::string naive = import_naive_model();
  ok("mlwrap model freeze; MLWRAP_SAMPLE=1 mlwrap gcc -O2 -c many.c");
  EXPECT_THAT(ok("mlwrap train"), HasSubstr("frozen"));
  EXPECT_EQ(models()["current"], naive);
  EXPECT_THAT(ok("mlwrap model freeze --off; mlwrap train"), HasSubstr("is now the current model"));
}

TEST_F(RetrainingTest, RolledBackModelsObjectsNeverHit) {
  ok("mlwrap gcc -O2 -c a.c -DSHIPPED");
  const std::string first = import_naive_model(10);
  ok("mlwrap gcc -O2 -c a.c -DFIRST");
  const std::string second = import_naive_model(20);
  ok("mlwrap gcc -O2 -c a.c; mlwrap model rollback; mlwrap gcc -O2 -c a.c");
  EXPECT_THAT(ok("mlwrap explain a.c"), HasSubstr("model " + second + " was rolled back"));
  EXPECT_EQ(models()["current"], first);
  ok("for d in SHIPPED FIRST; do mlwrap gcc -O2 -c a.c -D$d; done; mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("hits"), 3);
  EXPECT_THAT(sh("mlwrap model import naive.model").err, HasSubstr("was rolled back"));

  ok("mlwrap model rollback shipped; mlwrap gcc -O2 -c a.c -DFIRST; mlwrap gcc -O2 -c a.c "
     "-DSHIPPED");
  EXPECT_EQ(count("hits"), 4);
  EXPECT_THAT(sh("mlwrap model rollback").err, HasSubstr("nothing comes before"));
}

TEST_F(RetrainingTest, OldModelsFilesGoButTheirObjectsCanStillBeRolledBack) {
  import_naive_model(2);
  ok("mlwrap gcc -O2 -c a.c");
  for (int factor = 3; factor < 12; ++factor) import_naive_model(factor);
  EXPECT_EQ(ok("ls $MLWRAP_DIR/models-1/*.model | wc -l"), "8\n");
  ok("mlwrap gcc -O2 -c a.c; mlwrap model rollback shipped; mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(RetrainingTest, TeamsModelWinsOverTheStores) {
  const std::string naive = import_naive_model();
  ok("mlwrap model export team.model; mlwrap model rollback; mlwrap config --project "
     "model=team.model");
  ok("mlwrap gcc -O2 -c a.c; mlwrap gcc -O2 -c a.c");
  EXPECT_EQ(count("hits"), 1);
  EXPECT_THAT(explain("a.c")["origin"].dump(), HasSubstr(naive));
  EXPECT_THAT(ok("mlwrap model show"), HasSubstr(naive));
}

TEST_F(RetrainingTest, DamagedStoreFallsBackToTheShippedModel) {
  for (const char* file : {"*.model", "index.json"}) {
    import_naive_model();
    ok(std::format("truncate -s 40 $MLWRAP_DIR/models-1/{}; mlwrap gcc -O2 -c a.c -D'X={}'", file,
                   file));
    EXPECT_THAT(explain("a.c")["origin"].dump(), HasSubstr(Model::shipped().id));
  }
  EXPECT_THAT(sh("mlwrap model list").err, HasSubstr("index.json:"));
}

}  // namespace
}  // namespace mlwrap
