// Nobody starts the daemon, and nobody notices it.
#include "daemon/client.h"
#include "daemon/protocol.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class DaemonTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("a.c", kUnit);
    set("MLWRAP_POLICY", "fast");
  }
  std::string pid() { return Json::parse(ok("mlwrap daemon status --json")).at("pid").dump(); }
  // Each call is a new unit to the cache.
  void compile() { ok("mlwrap gcc -O2 -c a.c -DCALL=" + std::to_string(++calls_)); }

 private:
  int calls_ = 0;
};

TEST_F(DaemonTest, ManyClientsAtOnceLeaveOneDaemon) {
  ok("seq 32 | xargs -P32 -I{} mlwrap gcc -O2 -DN={} -c a.c -o {}.o");
  EXPECT_EQ(count("tuned"), 32);
  EXPECT_EQ(ok("pgrep -cf \"^mlwrapd $MLWRAP_DIR \""), "1\n");
}

TEST_F(DaemonTest, KeepsNothingOfItsFirstClient) {
  ok("TMPDIR=$PWD flock lock mlwrap gcc -O2 -c a.c 9>extra | cat; flock -n lock true");
  EXPECT_THAT(ok("ls -l /proc/" + pid() + "/{fd/,cwd}; cat /proc/" + pid() + "/environ"),
              Not(testing::AnyOf(HasSubstr("project"), HasSubstr("TMPDIR"))));
}

TEST_F(DaemonTest, LeavesWhenIdleAndKeepsItsLog) {
  set("MLWRAP_IDLE_SECONDS", "0");
  compile();
  ok("while mlwrap daemon status; do sleep 0.7; done");
  EXPECT_EQ(function("a.c", "total")["mode"], "bare");
}

TEST_F(DaemonTest, StartStopAndStatus) {
  ok("mlwrap daemon stop; mlwrap daemon start; mlwrap daemon start; mlwrap daemon status; mlwrap "
     "daemon stop");
  EXPECT_EQ(sh("mlwrap daemon status").status(), 3);
}

TEST_F(DaemonTest, KilledDaemonIsRestarted) {
  compile();
  ok("kill -9 " + pid() + "; while mlwrap daemon status; do sleep 0.01; done");
  compile();
  EXPECT_EQ(count("tuned"), 2);
}

TEST_F(DaemonTest, DaemonKilledDuringACompileLeavesThePlainObject) {
  compile();
  write("cc", "case \"$*\" in *a.c*) kill -9 " + pid() + ";; esac; exec gcc \"$@\"");
  ok("chmod +x cc; mlwrap ./cc -O2 -c a.c; gcc -O2 -c a.c -o plain.o; cmp a.o plain.o");
  EXPECT_EQ(count("daemon_lost"), 1);
}

TEST_F(DaemonTest, FrozenDaemonIsBackedOffFromUntilItWakes) {
  compile();
  const std::string frozen = pid();
  ok("kill -STOP " + frozen);
  expect_as_plain("$W gcc -O3 -c a.c");
  ok("test -e $MLWRAP_DIR/daemon.frozen");
  compile();
  EXPECT_EQ(count("daemon_frozen"), 2);
  ok("kill -CONT " + frozen + "; while test -e $MLWRAP_DIR/daemon.frozen; do sleep 0.01; done");
  compile();
  EXPECT_EQ(count("tuned"), 2);
}

TEST_F(DaemonTest, MakesWayForAnotherVersion) {
  compile();
  const std::string old = pid();
  {
    const auto folder = StateFolder::open(root_ + "/state");
    DaemonClient client(*folder, std::nullopt, {"9.9 protocol 99", protocol::Hello::own().view});
    EXPECT_FALSE(client.ask<protocol::Status>(protocol::AskStatus{}));
    EXPECT_EQ(client.trouble(), Counter::daemon_mismatch);
  }
  compile();
  EXPECT_EQ(count("misses") + count("bypasses"), 2);
  ok("mlwrap daemon start");
  EXPECT_NE(pid(), old);
}

TEST_F(DaemonTest, RefusesAClientThatSeesOtherFiles) {
  compile();
  const auto folder = StateFolder::open(root_ + "/state");
  DaemonClient client(*folder, std::nullopt, {protocol::Hello::own().version, "a container"});
  EXPECT_FALSE(client.ask<protocol::Status>(protocol::AskStatus{}));
  EXPECT_EQ(client.trouble(), Counter::daemon_mismatch);
  EXPECT_EQ(ok("stat -c %a $MLWRAP_DIR $MLWRAP_DIR/daemon.socket"), "700\n700\n");
}

TEST_F(DaemonTest, IdleDaemonMakesWayForAClientThatSeesOtherFiles) {
  compile();
  const auto old = pid();
  const auto folder = StateFolder::open(root_ + "/state");
  ok("sleep 2.2");
  DaemonClient(*folder, std::nullopt, {protocol::Hello::own().version, "a container"})
      .ask<protocol::Status>(protocol::AskStatus{});
  ok("sleep 0.2; mlwrap daemon start");
  EXPECT_NE(pid(), old);
}

TEST_F(DaemonTest, FirstClientsHardLimitsDoNotBindTheNext) {
  write("big.c", R"(asm(".incbin \"noise\"");)");
  ok("head -c 300000 /dev/urandom >noise; (ulimit -f 100; mlwrap daemon start)");
  ok("for i in 1 2 3 4; do mlwrap gcc -c big.c; sleep 0.1; done");
  EXPECT_GE(count("hits"), 1);
}

TEST_F(DaemonTest, SecondClientHasItsOwnSettings) {
  compile();
  expect_as_plain("MLWRAP_POLICY=exact $W gcc -O2 -c a.c");
}

TEST_F(DaemonTest, CompilerHasTheCallersSurroundings) {
  compile();
  write("cc", R"(echo $SEEN $(umask) $(ulimit -n) $(nice) >seen; exec gcc "$@")");
  expect_as_plain("chmod +x cc; umask 027; ulimit -n 200; SEEN=1 nice -n 3 $W ./cc -c a.c");
}

TEST_F(DaemonTest, SignalEndsCompilerAndWrapperAlike) {
  // The compiler proper waits for this header for ever.
  ok("mkfifo stuck.h");
  EXPECT_EQ(ok(R"(mlwrap gcc -O2 -include stuck.h -c $PWD/a.c & exec 9>stuck.h
                  kill -TERM $!; wait $! || echo $?
                  while pgrep -f "cc1 .*$PWD/a.c" >/dev/null; do sleep 0.01; done; ls)"),
            "143\na.c\nstuck.h\n");
  EXPECT_EQ(count("misses"), 0);
}

TEST_F(DaemonTest, SudoLeavesNothingInTheUsersState) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root";
  ok("mkdir $HOME; chown 1000 $HOME");
  expect_as_plain("SUDO_UID=1000 MLWRAP_DIR= $W gcc -O2 -c a.c");
  expect_as_plain("SUDO_UID=1000 MLWRAP_DIR=$HOME/state $W gcc -O2 -c a.c");
  EXPECT_EQ(ok("ls -A $HOME"), "");
}

TEST_F(DaemonTest, FolderMayBeDeletedOrVeryDeep) {
  set("MLWRAP_DIR", root_ + "/" + std::string(200, 'd') + "/state");
  compile();
  ok("rm -r $MLWRAP_DIR");
  compile();
  EXPECT_EQ(count("tuned"), 1);
}

TEST_F(DaemonTest, UnusableFolderLeavesThePlainCompile) {
  expect_as_plain("MLWRAP_DIR=$PWD/a.c/state $W gcc -O2 -c a.c");
  expect_as_plain("MLWRAP_DIR=/proc/state $W gcc -O2 -c a.c");
}

TEST_F(DaemonTest, DamagedStateHeals) {
  for (const char* damage :
       {"truncate -s 9000", "shred -n1", "shred -n1 -s 100", "truncate -s 0"}) {
    compile();
    ok(std::string("mlwrap daemon stop; find $MLWRAP_DIR -type f -exec ") + damage + " {} +");
    for (int i = 0; i < 3; ++i) compile();
    EXPECT_EQ(function("a.c", "total")["mode"], "bare") << damage;
  }
}

}  // namespace
}  // namespace mlwrap
