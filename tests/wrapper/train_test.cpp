#include "predictor/refine.h"
#include "tests/support/programs.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class TrainTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    for (const Program& program : made_up_programs(2))
      write(program.name + ".rows", format_rows(program));
  }
};

TEST_F(TrainTest, ClassifiersAreWrittenOutAndChooseModes) {
  ok("mlwrap train *.rows --learner Classifiers -o own.model --hpredict hpredict");
  EXPECT_EQ(std::stoul(ok("ls hpredict | wc -l")), kProperties.size());
  EXPECT_GT(std::stod(ok("awk '$1 == \"bit_ops\" { print $5 - $4 }' hpredict/IDIOMS.ENABLED.txt")),
            0.5);
  write("a.c", "int twice(int x) { return x * 2; }");
  ok("MLWRAP_MODEL=own.model mlwrap gcc -O2 -c a.c");
  const Json properties = function("a.c", "twice")["properties"];
  EXPECT_EQ(properties["COMBINE.ENABLED"], 1);
  EXPECT_EQ(properties["PRE.ENABLED"], 0);
}

TEST_F(TrainTest, EvaluationSetsTheLearnersBesideBaselineAndOracle) {
  const Json all = Json::parse(ok("mlwrap train --evaluate --json *.rows"));
  EXPECT_EQ(all["baseline"]["speedup"], 1);
  EXPECT_GT(all["oracle"]["speedup"], all["classifiers"]["speedup"]);
  EXPECT_GT(all["trees"]["speedup"], 2);
  EXPECT_EQ(all["trees"]["programs"].size(), 2);
  EXPECT_EQ(all["by-function"]["false_negatives"].size(), kProperties.size());
  EXPECT_THAT(ok("mlwrap train --evaluate --model shipped *.rows"),
              testing::ContainsRegex("program-1 +1.00x +\\+0.00% +[0-9.]+x .*COMBINE.ENABLED"));
}

TEST_F(TrainTest, CandidateThatBreaksTheBudgetIsRefused) {
  // Real functions, but a log in which no step ever changed one.
  Program idle{.name = "idle", .rows = std::ranges::to<std::vector>(all_rows(gate_programs()))};
  for (Row& row : idle.rows) {
    std::ranges::fill(row.effects, Effect::none);
    row.share = -1;
  }
  write("idle.rows", format_rows(idle));
  const std::string out = ok("mlwrap train idle.rows");
  EXPECT_THAT(out, testing::ContainsRegex("-[0-9.]+% cost")) << "it wins on the rows";
  EXPECT_THAT(out, HasSubstr("refused, as it breaks the run-time budget"));
  EXPECT_EQ(Json::parse(ok("mlwrap model list --json"))["models"].size(), 1);
}

TEST_F(TrainTest, SaysWhatItLacks) {
  EXPECT_THAT(sh("mlwrap train").err, HasSubstr("nothing to learn from"));
  EXPECT_THAT(sh("mlwrap train program-0.rows --learner trees -o m").err, HasSubstr("two or more"));
  EXPECT_THAT(sh("sed -i '3s/features/colours/' *.rows; mlwrap train *.rows").err,
              HasSubstr("program-0.rows:3: "));
}

}  // namespace
}  // namespace mlwrap
