#include "predictor/pins.h"
#include "predictor/rows.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class TuneTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("Makefile",
          "app: main.o hot.o cold.o; gcc $^ -o $@\n"
          "%.o: %.c; echo $< >>compiled; mlwrap gcc -O2 -fno-early-inlining -c $<\n");
    write("hot.c", R"(
      unsigned mix(const unsigned* values, int count, const unsigned* factor) {
        unsigned sum = 0;
        for (int i = 0; i < count; i++) sum = (sum ^ values[i]) * (*factor + 3);
        return sum;
      })");
    write("cold.c", "int wraps(int* place, int x) { return 1; }");
    write("main.c", R"(
      int printf(const char*, ...), wraps(int*, int);
      unsigned mix(const unsigned*, int, const unsigned*), values[9999] = {1, 2}, factor = 2;
      int main(int count, char** words) {
        unsigned sum = 0;
        for (int i = 0; i < (count > 1 ? 9000 : 30); i++) sum += mix(values, 9999, &factor);
        printf("%u %d\n", sum, wraps(&count, 2147483647));
      })");
  }

  // The overflow is the program's own fault, and only the optimiser hides it.
  void lean_on_the_optimiser() {
    write("cold.c", R"(
      static void put(int* place, int value) { *place = value; }
      static int get(int* place) { return *place; }
      int wraps(int* place, int x) { put(place, x + 1); return get(place) > x; })");
  }

  static constexpr const char* kTune = "mlwrap tune --build make --run ./app ";
};

TEST_F(TuneTest, StopsAndGoesOnToModesAndRows) {
  // Whether extras win is up to the clock, and they would be pinned in place of the mode found.
  const std::string tune = std::string(kTune) + "--goal compile ";
  const std::string first = ok(tune + R"(2>progress &
      until grep -q 'trial 6:' progress; do sleep 0.05; done; kill $!; wait $! || echo stopped)");
  EXPECT_EQ(first, "stopped\n");
  write("own/modes.json", R"({"lean": ["wraps"], "tuned-9": ["gone"]})");
  write("own/tuned-9.hmod", "");
  set("MLWRAP_MODES", path("own"));
  const Finished second = sh(tune);
  ASSERT_EQ(second.status(), 0) << second.err;
  EXPECT_THAT(second.err, Not(HasSubstr("trial 2:"))) << "it went on where it was";
  EXPECT_THAT(second.out, HasSubstr("mix "));
  EXPECT_GT(std::stoi(ok("grep -c hot.c compiled")), 2 * std::stoi(ok("grep -c cold.c compiled")));

  const Program program = parse_rows("rows", read("mlwrap-tune/training.rows")).value().front();
  ASSERT_EQ(program.rows.size(), 3);
  const Row& mix = *std::ranges::find(program.rows, "mix", &Row::symbol);
  EXPECT_GT(mix.share, 0.5);
  const Finding finding = mix.finding.value();
  EXPECT_LE(finding.best_loss, 0.005);
  EXPECT_GT(finding.tier_losses[index_of(Tier::bare)], 0.1);
  EXPECT_EQ(finding.best[Property::vrp], 0);
  EXPECT_LT(std::ranges::find(program.rows, "wraps", &Row::symbol)->share, 0.001);

  ok("MLWRAP_MODES=mlwrap-tune/modes mlwrap gcc -O2 -c hot.c");
  EXPECT_EQ(function("hot.c", "mix")["reason"], "pin");
  EXPECT_EQ(Pins::read(path("mlwrap-tune/modes"))->find("hot.c", "mix")->mode, finding.best);
  EXPECT_THAT(read("mlwrap-tune/modes/modes.json"),
              testing::AllOf(HasSubstr("wraps"), Not(HasSubstr("gone"))));
  EXPECT_THAT(ok("mlwrap train mlwrap-tune/training.rows"), HasSubstr("too few functions"));

  ok("echo 'int more(void) { return 1; }' >>cold.c");
  EXPECT_THAT(sh(tune).err, HasSubstr("pass --restart"));
}

TEST_F(TuneTest, TimingIsTheOtherMeasure) {
  const std::string out =
      ok("mlwrap tune --build make --run './app long' --measure time --functions 1");
  EXPECT_THAT(out, HasSubstr("mix "));
  EXPECT_THAT(out, HasSubstr("% run time"));
}

TEST_F(TuneTest, BuildThatWatchesAnotherFileIsStillRepeated) {
  write("Makefile",
        "app: main.lo hot.lo cold.lo; gcc $(^:.lo=.o) -o $@\n"
        "%.lo: %.c; mlwrap gcc -O2 -c $<; touch $@\n");
  ok("touch -d 2020-01-01 *.c");
  EXPECT_THAT(ok(std::string(kTune) + "--functions 0"), HasSubstr("After 0 trials"));
  EXPECT_EQ(ok("find *.c -newermt 2020-01-02"), "") << "the sources keep their times";
}

TEST_F(TuneTest, CopyOfTheTreeLeavesTheOriginalAlone) {
  const std::string tune = std::string(kTune) + "--functions 0 --restart";
  ok(tune + "; cp -a . ../copy; ls -l --full-time *.[co] >../before; cd ../copy; rm *.o; " + tune);
  ok("ls -l --full-time *.[co] | cmp - ../before");
}

TEST_F(TuneTest, ProbesAndDroppedSourcesAreForgotten) {
  ok("cp cold.c extra.c; mlwrap tune --functions 0 --run ./app --build "
     "'make app extra.o; mkdir probe; mlwrap gcc -O2 -c hot.c -o probe/$$.o; rm -r probe'");
  EXPECT_THAT(ok(std::string(kTune) + "--functions 0 --restart"), HasSubstr("After 0 trials"));
}

TEST_F(TuneTest, InterruptionLeavesNoTrialObjects) {
  ok("mlwrap tune --build make --run 'touch running; exec sleep 60' --bisect & "
     "until test -e running; do sleep 0.02; done; kill $!; wait $! || true");
  EXPECT_EQ(ok("find . -name '*.o'; find mlwrap-tune -name daemon.socket"), "");
}

TEST_F(TuneTest, SaysWhatIsWrongWithTheCommands) {
  const auto complaint = [&](const std::string& options) {
    const Finished finished = sh("rm -rf *.o mlwrap-tune; mlwrap tune " + options);
    EXPECT_EQ(finished.status(), 1) << options;
    return finished.err;
  };
  EXPECT_THAT(complaint("--build 'echo broken; false' --run true"), HasSubstr("broken"));
  EXPECT_THAT(complaint("--build 'gcc -c hot.c' --run true"), HasSubstr("CC=\"mlwrap gcc\""));
  EXPECT_THAT(complaint("--build make --run 'exit 3'"), HasSubstr("status 3"));
  EXPECT_THAT(complaint("--bisect --build make --run 'date +%N'"), HasSubstr("--status-only"));
  EXPECT_THAT(complaint("--bisect --build make --run ./app"), HasSubstr("nothing to find"));
  EXPECT_THAT(complaint("--bisect --build make --run yes"), HasSubstr("status 137"));
  EXPECT_THAT(complaint("--bisect --build 'test -e hot.made || make; touch hot.made' --run true"),
              HasSubstr("did not compile"));
  EXPECT_THAT(complaint("--build make --run ./app -o ."), HasSubstr("holds other files"));
}

TEST_F(TuneTest, BisectionPinsTheStepThatAFaultNeeds) {
  lean_on_the_optimiser();
  write("own/modes.json", R"({"lean": ["mix"]})");
  set("MLWRAP_POLICY", "fast");
  set("MLWRAP_MODES", path("own"));
  EXPECT_THAT(ok("make -s; ./app; rm *.o"), testing::EndsWith(" 0\n"));
  const std::string out = ok(std::string(kTune) + "--bisect");
  EXPECT_THAT(out, HasSubstr("cold.c: wraps needs "));
  EXPECT_THAT(out, Not(HasSubstr("mix needs")));
  set("MLWRAP_MODES", path("mlwrap-tune/modes"));
  EXPECT_THAT(ok("rm *.o; make -s; ./app"), testing::EndsWith(" 1\n"));
  EXPECT_EQ(function("cold.c", "wraps")["refused_a_pass"], true) << "it gets only what it needs";
  EXPECT_EQ(function("hot.c", "mix")["mode"], "lean") << "the user's own pins stay";
}

TEST_F(TuneTest, BisectionFindsWhatIsSlow) {
  set("MLWRAP_POLICY", "fast");
  const std::string out = ok(std::string(kTune) + "--bisect --slower 5");
  EXPECT_THAT(out, HasSubstr("hot.c: mix needs "));
  EXPECT_THAT(out, Not(HasSubstr("wraps")));
}

}  // namespace
}  // namespace mlwrap
