#include "tests/support/projects.h"

namespace mlwrap {
namespace {

using RunTest = ProjectSandbox;

TEST_F(RunTest, SummaryCountsOnlyItsOwnBuild) {
  const Finished first =
      sh("mlwrap run -- sh -c 'make -s; env -u MLWRAP_RUN_TALLY gcc -O1 -c a.c -o other.o'");
  EXPECT_THAT(
      first.err,
      testing::MatchesRegex("mlwrap: 0 hits and 2 misses \\(2 tuned\\) in .* s; about .* saved\n"));
  EXPECT_EQ(count("misses"), 3);
  EXPECT_THAT(sh("rm a.o; mlwrap run -- make -s").err, HasSubstr("1 hit and 0 misses"));
  EXPECT_EQ(sh("rm a.o; mlwrap run -q -- make -s").err, "");
}

TEST_F(RunTest, BuildEndsAsItWould) {
  set("MLWRAP_POLICY", "exact");
  write("bad.c", "int f(void) { return missing; }");
  for (const char* build :
       {"make", "make bad.o", "sh -c 'kill $$'", "sh -c 'echo in | cat; exit 7'",
        "sh -c 'no-such-gcc -c a.c'",
        "python3 -c 'import subprocess; subprocess.run([\"gcc\", \"-S\", \"a.c\"])'"})
    expect_as_plain(std::string("exec ${W:+mlwrap run -q --} ") + build);
  EXPECT_EQ(count("misses"), 4);
  EXPECT_EQ(sh("mlwrap run -q -- no-such-build").status(), 127);
  EXPECT_THAT(sh("MLWRAP_POLICY=quick mlwrap run -- make clean app").err,
              HasSubstr("the build runs without mlwrap"));
}

TEST_F(RunTest, CompilerThatLostTheSettingsOrItsNameIsLeftAlone) {
  expect_as_plain("${W:+mlwrap run -q --} env -i HOME=$HOME PATH=$PATH gcc -O2 -c a.c");
  write("main.cc", "int main() { delete new int; }");
  expect_as_plain("${W:+mlwrap run -q --} bash -c 'exec -a clang++ clang-22 main.cc'");
  ok("test ! -e $HOME/.cache");
}

TEST_F(RunTest, BuildDecidesWhatCtrlCDoes) {
  write(
      "build",
      "trap 'echo caught >>log; sleep 0.3; exit 5' INT; touch ready; while :; do sleep 0.05; done");
  ok(R"sh(trap 'tmux -S ../tmux kill-server' EXIT
    tmux -S ../tmux new -d 'bash -c "trap : INT; mlwrap run -- sh build; echo \$? >>log; touch ended; sleep 60"'
    until [ -e ready ]; do sleep 0.05; done; tmux -S ../tmux send-keys C-c
    until [ -e ended ]; do sleep 0.05; done)sh");
  EXPECT_EQ(read("log"), "caught\n5\n");
}

TEST_F(RunTest, CompilerItselfCanBeTheBuild) {
  ok("mlwrap run -- gcc -O2 -c a.c");
  EXPECT_EQ(count("tuned"), 1);
}

TEST_F(RunTest, ProgramsThatTheLibraryWouldDisturbDoNotGetIt) {
  write("empty.c", "int main(void) { return 0; }");
  write("shows.c",
        "char* getenv(const char*); int puts(const char*); int main(void) { "
        "puts(getenv(\"LD_PRELOAD\")); }");
  ok("gcc-12 -fsanitize=address empty.c -o checked; cp /lib64/ld-linux-x86-64.so.2 loader; gcc "
     "shows.c -o foreign -Wl,-I$PWD/loader");
  expect_as_plain("ASAN_OPTIONS=detect_leaks=0 ${W:+mlwrap run -q --} sh -c ./checked");
  expect_as_plain("ASAN_OPTIONS=detect_leaks=0 ${W:+mlwrap run -q --} ./checked");
  write("harness.c",
        "#include <unistd.h>\nint main(void) { return execl(\"checked\", \"checked\", NULL); }");
  expect_as_plain("gcc harness.c; ASAN_OPTIONS=detect_leaks=0 ${W:+mlwrap run -q --} ./a.out");
  expect_as_plain("LD_PRELOAD=libm.so.6 ${W:+mlwrap run -q --} sh -c ./foreign");
}

TEST_F(RunTest, TerminalShowsProgressBelowTheBuildsOwnLines) {
  write("build", "make -s; seq 40; until [ -e seen ]; do sleep 0.05; done");
  const std::string screens = ok(R"sh(
    t() { tmux -S ../tmux "$@"; }
    trap 't kill-server' EXIT
    wait_for() { until t capture-pane -p | grep -q "$1"; do sleep 0.05; done; t capture-pane -p | tail -n 3; }
    t new -d -x 100 -y 10 'mlwrap run -- sh build; echo ended; sleep 60'
    wait_for '^40' >/dev/null; wait_for '2 misses'; touch seen; wait_for ended)sh");
  EXPECT_THAT(screens,
              testing::MatchesRegex(
                  "40\n\n mlwrap: 0 hits and 2 misses[^\n]*\n(mlwrap: 0 hits.*\n)?ended\n+"));
}

class OneShotTest : public ProjectSandbox {
 protected:
  void SetUp() override {
    ProjectSandbox::SetUp();
    set("MLWRAP_ONE_SHOT", "true");
  }

  void expect_no_daemon_after(const std::string& script) {
    EXPECT_EQ(sh(script + "; mlwrap daemon status").status(), 3) << script;
  }
};

TEST_F(OneShotTest, NothingOutlivesTheCallsAndNothingIsLost) {
  const std::string compiles =
      "for i in $(seq 12); do mlwrap gcc -O2 -DN=$i -c a.c -o $i.o & done; wait";
  expect_no_daemon_after(compiles);
  expect_no_daemon_after(compiles);
  EXPECT_EQ(count("misses"), 12);
  EXPECT_EQ(count("hits"), 12);
  expect_no_daemon_after("mlwrap explain a.c; mlwrap cache; mlwrap doctor");
}

TEST_F(OneShotTest, RunKeepsOneDaemonUntilItEndsOrIsEnded) {
  expect_no_daemon_after("mlwrap run -- sh -c 'make; mlwrap daemon status'");
  expect_no_daemon_after(
      "mlwrap run -- sh -c 'make clean app; touch made; sleep 60' & until [ -e made ]; do sleep "
      "0.05; done; kill $!; wait $! || true");
  EXPECT_EQ(count("hits"), 2);
}

TEST_F(OneShotTest, InterruptedCompileTakesTheDaemonAlong) {
  write("cc", "#!/bin/sh\ncase $* in *a.c*) touch ready; exec sleep 60;; esac");
  expect_no_daemon_after(
      "chmod +x cc; mlwrap ./cc -c a.c & until [ -e ready ]; do sleep 0.05; done; kill $!; wait $! "
      "|| true");
}

using ServiceTest = ProjectSandbox;

TEST_F(ServiceTest, UnitsCommandTakesOverAndStaysWhenIdle) {
  set("MLWRAP_IDLE_SECONDS", "1");
  ok(R"sh(mlwrap daemon start
    $(sed -n 's/^ExecStart=//p' $SOURCE/packaging/mlwrap.service) &
    until mlwrap daemon status | grep "process $!:"; do sleep 0.05; done
    mlwrap gcc -O2 -c a.c; sleep 2; mlwrap daemon status | grep "process $!:"
    mlwrap daemon stop; wait $!)sh");
  EXPECT_EQ(count("tuned"), 1);
}

using DoctorTest = Sandbox;

TEST_F(DoctorTest, FindsNothingWrongWithASoundInstallation) {
  Json findings = Json::parse(ok("CC='mlwrap gcc' CXX=clang++-22 mlwrap doctor --json"));
  std::string subjects;
  for (const Json& finding : findings)
    subjects +=
        finding["subject"].get<std::string>() + " " + finding["status"].get<std::string>() + "; ";
  EXPECT_EQ(
      subjects,
      "settings ok; folder ok; daemon ok; mlwrap gcc ok; mlwrap gcc's plugin ok; clang++-22 ok; "
      "clang++-22's plugin note; perf ok; valgrind ok; ");
}

TEST_F(DoctorTest, ItsCommandMendsEachFault) {
  for (const char* fault :
       {"export MLWRAP_POLICY=quick", "export MLWRAP_DISABLE=1", "mlwrap config profile=gone",
        "mlwrap config --project modes=gone", "export MLWRAP_DIR=/proc/none",
        "mlwrap daemon start; kill -STOP $(pgrep -f \"mlwrap[d] $MLWRAP_DIR\")"}) {
    ok(std::string(fault) + R"sh(
      mlwrap doctor >../findings && exit 1
      eval "$(sed -n 's/^ *To mend it: //p' ../findings | head -n 1)"
      mlwrap doctor; mlwrap daemon stop)sh");
  }
  EXPECT_THAT(sh("mlwrap doctor no-such-gcc").out, HasSubstr("there is no such compiler"));
  EXPECT_THAT(ok("PATH=$BUILD/bin:$(dirname $GCC) mlwrap doctor"),
              HasSubstr("sudo apt-get install linux-perf"));
}

}  // namespace
}  // namespace mlwrap
