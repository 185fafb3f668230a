// A remote that is down, frozen, full, damaged or hostile never hurts a build.
#include <random>

#include "base/files.h"
#include "cache/layout.h"
#include "remote/parcel.h"
#include "remote/seal.h"
#include "tests/support/servers.h"

namespace mlwrap {
namespace {

class RemoteTroubleTest : public ServerSandbox {
 protected:
  void SetUp() override {
    ServerSandbox::SetUp();
    write("a.c", kUnit);
    set("MLWRAP_POLICY", "exact");
  }

  void build(const std::string& numbers) {
    ok("gcc -c a.c -o plain.o; for n in " + numbers +
       "; do mlwrap gcc -DN=$n -c a.c 2>&1; cmp a.o plain.o; done | (! grep .)");
  }

  void wait_for(const std::string& counter, int least) {
    for (int i = 0; i < 600 && count(counter) < least; ++i) ok("sleep 0.05");
    EXPECT_GE(count(counter), least) << counter;
  }
};

TEST_F(RemoteTroubleTest, FrozenServerCostsOneWaitAndIsTriedAgain) {
  const int port = start_redis();
  set("MLWRAP_REMOTE_WAIT_MS", "2500");
  build("1");
  wait_for("uploads", 1);
  signal_server(port, SIGSTOP);
  build("2 3 4 5");
  EXPECT_EQ(count("remote_errors"), 1);
  EXPECT_EQ(count("bypasses"), 0);
  signal_server(port, SIGCONT);
  wait_for("uploads", 5);
  ok("mlwrap cache clear");
  build("1");
  EXPECT_EQ(count("remote_hits"), 1);
}

TEST_F(RemoteTroubleTest, NextDaemonKnowsOfAFrozenServer) {
  const int port = start_redis();
  signal_server(port, SIGSTOP);
  set("MLWRAP_ONE_SHOT", "true");
  build("1");
  const int errors = count("remote_errors");
  build("2 3");
  EXPECT_EQ(count("remote_errors"), errors);
  signal_server(port, SIGCONT);
  set("MLWRAP_ONE_SHOT", "false");
  build("4");
  wait_for("uploads", 1);
}

TEST_F(RemoteTroubleTest, ValueThatIsTooLargeHoldsUpNoOther) {
  start_nginx("location / { client_max_body_size 100k; }");
  write("big.c", R"(asm(".incbin \"big\"");)");
  EXPECT_THAT(sh("head -c 300000 /dev/urandom >big\n"
                 "mlwrap run -- sh -c 'gcc -c big.c; for n in 1 2 3; do gcc -DN=$n -c a.c; done'")
                  .err,
              HasSubstr("no value of that size"));
  EXPECT_EQ(count("uploads"), 3);
}

TEST_F(RemoteTroubleTest, CallersLargeStackDoesNoHarm) {
  start_redis();
  ok("ulimit -S -s 1500000 || :; mlwrap gcc -c a.c; mlwrap daemon stop");
  EXPECT_EQ(count("uploads"), 1);
}

TEST_F(RemoteTroubleTest, FolderThatIsNotMountedIsNotMade) {
  set("MLWRAP_REMOTE", "file://" + root_ + "/mount/share/");
  build("1");
  ok("mlwrap daemon stop; test ! -e ../mount");
  EXPECT_GT(count("remote_errors"), 0);
}

TEST_F(RemoteTroubleTest, ServerThatComesBackGetsTheUploads) {
  const int port = free_port();
  set("MLWRAP_REMOTE", std::format("redis://127.0.0.1:{}", port));
  build("1 2");
  EXPECT_EQ(count("remote_errors"), 1);
  start_redis("", port);
  move_to("other");
  build("1 2");
  EXPECT_EQ(count("remote_hits"), 2);
}

TEST_F(RemoteTroubleTest, FrozenHttpServerDoesNotKeepTheDaemon) {
  signal_server(start_nginx(), SIGSTOP);
  set("MLWRAP_REMOTE_WAIT_MS", "200");
  build("1 2");
  ok("timeout 20 mlwrap daemon stop");
  EXPECT_EQ(count("misses"), 2);
}

TEST_F(RemoteTroubleTest, FullServerIsStillRead) {
  start_redis();
  build("1");
  move_to("other");
  ok("$REDIS config set maxmemory 1");
  build("2");
  wait_for("remote_errors", 1);
  build("1");
  EXPECT_EQ(count("remote_hits"), 1);
}

TEST_F(RemoteTroubleTest, ClosedConnectionsAndADeadCourierAreReplaced) {
  start_redis();
  build("1 2");
  move_to("other");
  build("3");
  ok("$REDIS client kill type normal");
  build("1");
  EXPECT_EQ(count("remote_hits"), 1);
  ok(R"sh(courier=$(pgrep -P $(mlwrap daemon status | sed 's/[^0-9]*\([0-9]*\).*/\1/'))
        kill -9 $courier; while test -e /proc/$courier; do sleep 0.01; done)sh");
  build("2");
  EXPECT_EQ(count("remote_hits"), 2);
}

TEST_F(RemoteTroubleTest, DamageIsRejectedAndHeals) {
  set("MLWRAP_REMOTE", "file://" + root_ + "/share");
  build("1");
  for (const char* damage : {"truncate -s -1", "truncate -s 9", "sed -i s/mlwrape1/mlwrape2/"}) {
    move_to(std::to_string(std::string_view(damage).size()));
    ok(std::format("{} ../share/*/*", damage));
    build("1");
    EXPECT_EQ(count("remote_rejects"), 1) << damage;
    EXPECT_EQ(count("misses"), 1);
  }
  move_to("last");
  build("1");
  EXPECT_EQ(count("remote_hits"), 1);
}

remote::Copy copy_with(const auto& outputs, const std::string& bound_output = "o/a.o") {
  const std::string name = cache::entry_name(std::string(cache::kKeyDigits, 'a'), "");
  cache::Conditions conditions;
  conditions.bindings = {{{cache::Circumstance::output}, bound_output}};
  return {name, cache::pack(name, {wire::encode(conditions), wire::encode(outputs), ""})};
}

bool is_let_in(const remote::Copy& copy) {
  return remote::open_parcel(wire::encode(remote::Parcel{copy})).has_value();
}

TEST(ParcelTest, CannotChooseAPathToWrite) {
  cache::Outputs outputs;
  outputs.side_files = {{"o/a.su", "text"}};
  EXPECT_TRUE(is_let_in(copy_with(outputs)));
  for (const char* path : {"/etc/profile", "../a.su", "o/a.c", "o/b.su", "o/a.su/../../x"}) {
    outputs.side_files = {{"o/a.su", "text"}, {path, "text"}};
    EXPECT_FALSE(is_let_in(copy_with(outputs))) << path;
  }
  remote::Copy copy = copy_with(cache::SliceLink{std::string(56, 'b')});
  EXPECT_TRUE(is_let_in(copy));
  EXPECT_FALSE(is_let_in(copy_with(cache::SliceLink{"../../../x"})));
  copy.name = "../" + copy.name.substr(3);
  copy.file = cache::pack(copy.name, {"", wire::encode(cache::Outputs{}), ""});
  EXPECT_FALSE(is_let_in(copy));
}

TEST(ParcelTest, IsBoundedWhenUnpacked) {
  remote::Copy copy = copy_with(cache::Outputs{});
  cache::Conditions conditions;
  conditions.setup.resize(size_t{33} << 20);
  copy.file = cache::pack(copy.name, {wire::encode(conditions), "", ""});
  EXPECT_LT(copy.file.size(), 10'000);
  EXPECT_FALSE(copy.conditions());
  conditions = {};
  conditions.inputs = {{cache::InputKind::equal_times, wire::encode(Arguments(100'000, ".")), ""}};
  copy.file =
      cache::pack(copy.name, {wire::encode(conditions), wire::encode(cache::Outputs{}), ""});
  EXPECT_FALSE(is_let_in(copy));
}

TEST(ParcelTest, SealHoldsOnlyForItsKeyLabelAndBytes) {
  const std::string sealed = remote::seal("key", "label", "value");
  EXPECT_EQ(remote::unseal("key", "label", sealed), "value");
  EXPECT_FALSE(remote::unseal("", "label", sealed));
  EXPECT_FALSE(remote::unseal("key", "other", sealed));
  EXPECT_FALSE(remote::unseal("key", "label", remote::seal("", "label", "value")));
  for (size_t i = 0; i < sealed.size(); ++i) {
    std::string damaged = sealed;
    damaged[i] ^= 1;
    EXPECT_FALSE(remote::unseal("key", "label", damaged));
    EXPECT_FALSE(remote::unseal("key", "label", sealed.substr(0, i)));
  }
}

TEST(ParcelTest, DamagedOnesGiveTheSameOutputsOrNone) {
  cache::Outputs outputs;
  outputs.main = kUnit;
  const std::string bytes = wire::encode(remote::Parcel{copy_with(outputs)});
  std::mt19937 dice(8);
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = bytes;
    damaged[dice() % damaged.size()] = static_cast<char>(dice());
    if (const auto parcel = remote::open_parcel(damaged)) {
      const remote::Copy& copy = parcel->front();
      EXPECT_EQ(cache::part_of(copy.file, copy.name, cache::Part::outputs), wire::encode(outputs));
    }
  }
}

}  // namespace
}  // namespace mlwrap
