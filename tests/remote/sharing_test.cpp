// What one machine has compiled, another restores.
#include "tests/support/servers.h"

namespace mlwrap {
namespace {

class SharingTest : public ServerSandbox {
 protected:
  void SetUp() override {
    ServerSandbox::SetUp();
    write("one/a.c", std::string("#include <a.h>\nint n = N;\n") + kUnit);
    write("one/a.h", "#define N 1\n");
    ok("cp -r one two");
  }

  void compile_in(const std::string& checkout, const std::string& options = "") {
    ok("cd " + checkout + "; mlwrap gcc -O2 -I$PWD -MD -c $PWD/a.c " + options);
  }

  // Whether a machine that has never compiled gets the result from the remote.
  bool is_shared(const std::string& options = "") {
    move_to(std::to_string(++machines_));
    compile_in("two", options);
    return count("remote_hits") == 1 && count("hits") == 1;
  }

  void expect_sharing() {
    compile_in("one");
    ASSERT_TRUE(is_shared()) << sh("mlwrap doctor; cat ../servers.log").out;
    ok("cmp one/a.o two/a.o; grep -q two/a.h two/a.d");
  }

  int machines_ = 0;
};

TEST_F(SharingTest, Redis) {
  start_redis();
  expect_sharing();
  compile_in("two");
  EXPECT_EQ(count("hits"), 2);
  EXPECT_EQ(count("remote_hits"), 1);
  EXPECT_EQ(function("two/a.c", "total")["refused_a_pass"], true);
}

TEST_F(SharingTest, RedisWithUserAndDatabase) {
  const int port = start_redis("--user default off --user me on '>p@ss/w' '~*' +@all");
  set("MLWRAP_REMOTE", std::format(" REDIS://me:p%40ss%2Fw@127.0.0.1:{}/3/ ", port));
  expect_sharing();
  EXPECT_EQ(ok("REDISCLI_AUTH=p@ss/w $REDIS --user me -n 3 dbsize"), "2\n");
}

TEST_F(SharingTest, HttpWithAPassword) {
  write("../users", "me:{PLAIN}hunter2\n");
  const int port = start_nginx("auth_basic cache; auth_basic_user_file users;");
  EXPECT_THAT(sh("mlwrap doctor").out, HasSubstr("HTTP 401"));
  set("MLWRAP_REMOTE", std::format("http://me:hunter2@127.0.0.1:{}/", port));
  expect_sharing();
}

TEST_F(SharingTest, HttpsIsVerified) {
  ok("cd ..; openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out ca.pem -subj /CN=x "
     "-addext subjectAltName=IP:127.0.0.1 2>&1");
  const int port = start_nginx(R"(ssl_certificate ca.pem; ssl_certificate_key key.pem;
      ssl_protocols TLSv1.3; if ($http_authorization != "Bearer hunter2") { return 403; })",
                               "https");
  set("MLWRAP_REMOTE_TOKEN", "hunter2");
  EXPECT_THAT(sh("mlwrap doctor").out, HasSubstr("certificate"));
  set("MLWRAP_REMOTE_CA", root_ + "/ca.pem");
  EXPECT_THAT(sh(std::format("MLWRAP_REMOTE=https://localhost:{} mlwrap doctor", port)).out,
              HasSubstr("certificate"));
  EXPECT_EQ(ok("cat ../access.log"), "");
  expect_sharing();
}

TEST_F(SharingTest, FolderGivesItsPermissionsToItsFiles) {
  ok("mkdir -m 770 '../the share'");
  set("MLWRAP_REMOTE", "file://" + root_ + "/the share");
  expect_sharing();
  EXPECT_EQ(ok("find '../the share' -printf '%m\\n' | sort -u"), "660\n770\n");
}

TEST_F(SharingTest, EarlierEntriesOfAKeyStay) {
  start_redis();
  for (const char* value : {"1", "2", "3"}) {
    write("one/a.h", std::format("#define N {}\n", value));
    compile_in("one");
    ok(std::format("cp one/a.o {}.o", value));
    move_to(std::format("writer{}", value));
  }
  for (const char* value : {"1", "2", "3"}) {
    write("two/a.h", std::format("#define N {}\n", value));
    EXPECT_TRUE(is_shared());
    ok(std::format("cmp two/a.o {}.o", value));
  }
  write("two/a.h", "#define N 4\n");
  EXPECT_FALSE(is_shared());
}

TEST_F(SharingTest, MachinesWithOtherPinsKeepTheirOwnEntries) {
  start_redis();
  write("modes/modes.json", R"({"mine": ["fill"]})");
  write("modes/mine.hmod", "UNROLL.FACTOR=4\n");
  for (const bool shared : {false, true}) {
    for (const std::string& modes : {path("modes"), std::string()}) {
      set("MLWRAP_MODES", modes);
      EXPECT_EQ(is_shared(), shared);
    }
  }
}

TEST_F(SharingTest, HitsByTheSlice) {
  start_redis();
  set("MLWRAP_SLICE", "always");
  compile_in("one");
  write("two/a.h", "#define N 1\nint unused(void);\n");
  EXPECT_TRUE(is_shared());
  EXPECT_EQ(count("slice_hits"), 1);
  ok("cmp one/a.o two/a.o");
  EXPECT_TRUE(is_shared());
  EXPECT_EQ(count("slice_hits"), 0);
}

TEST_F(SharingTest, PathsInTheResultStillCount) {
  start_redis();
  const std::string mapped = "-g -ffile-prefix-map=$PWD=.";
  compile_in("one", "-g");
  compile_in("one", mapped);
  EXPECT_FALSE(is_shared("-g"));
  EXPECT_TRUE(is_shared(mapped));
}

TEST_F(SharingTest, SideFilesComeOnlyBesideTheOutput) {
  start_redis();
  compile_in("one", "-fstack-usage -fdebug-prefix-map=/x=/y");
  ok("rm one/a.su");
  move_to("other");
  compile_in("one", "-fstack-usage -fdebug-prefix-map=/x=/y");
  EXPECT_EQ(count("remote_hits"), 1);
  ok("test -s one/a.su");
  compile_in("one", "-Wa,-a=listing");
  ok("mlwrap daemon stop");
  EXPECT_EQ(count("uploads"), 0);
}

TEST_F(SharingTest, ReadOnlyWritesNothing) {
  start_redis();
  compile_in("one");
  set("MLWRAP_REMOTE_READ_ONLY", "yes");
  EXPECT_TRUE(is_shared());
  const std::string size = ok("$REDIS dbsize");
  compile_in("two", "-DNEW");
  EXPECT_THAT(sh("mlwrap remote publish model").err, HasSubstr("read-only"));
  EXPECT_EQ(ok("mlwrap daemon stop; $REDIS dbsize"), size);
}

TEST_F(SharingTest, OnlyTheSameKeyShares) {
  start_redis();
  compile_in("one");
  set("MLWRAP_REMOTE_KEY", "sesame");
  EXPECT_FALSE(is_shared());
  EXPECT_TRUE(is_shared());
  set("MLWRAP_REMOTE_KEY", "barley");
  EXPECT_FALSE(is_shared());
}

TEST_F(SharingTest, RunFinishesTheUploads) {
  start_redis();
  ok("cd one; mlwrap run -- sh -c 'gcc -I. -c a.c'");
  EXPECT_EQ(ok("$REDIS dbsize"), "2\n");
  EXPECT_EQ(count("uploads"), 1);
}

TEST_F(SharingTest, WhatComesNextIsFetchedAhead) {
  const int port = start_redis();
  const auto build = [&](const char* numbers) {
    ok(std::format("cd one; for n in {}; do mlwrap gcc -I. -DX=$n -c a.c; done", numbers));
  };
  build("{1..40}");
  move_to("other");
  build("1 2");
  ok("for i in $(seq 500); do mlwrap cache --json | grep -q '\"entries\": 40' && exit; sleep 0.02; "
     "done; false");
  signal_server(port, SIGKILL);
  build("{3..40}");
  EXPECT_EQ(count("remote_hits"), 40);
}

TEST_F(SharingTest, SecretsAreShownNowhere) {
  const int port = start_redis("--requirepass hunter2");
  set("MLWRAP_REMOTE", std::format("redis://:hunter2@127.0.0.1:{}", port));
  set("MLWRAP_REMOTE_KEY", "hunter2key");
  set("MLWRAP_REMOTE_TOKEN", "hunter2token");
  expect_sharing();
  EXPECT_THAT(ok(R"sh(exec 2>&1; mlwrap config; mlwrap config --json; mlwrap config remote_key
      mlwrap doctor; mlwrap stats; mlwrap explain --json two/a.c; mlwrap report; cat *.html
      daemon=$(mlwrap daemon status --json | sed -n 's/.*"pid": \([0-9]*\).*/\1/p')
      for p in $daemon $(pgrep -P $daemon); do cat /proc/$p/{cmdline,environ}; done
      mlwrap daemon stop; grep -rc hunter2 ../state* | grep -v :0 && echo hunter2
      for url in redis://:hunter2x@127.0.0.1:1 redis://:hunter2/x@127.0.0.1:1 ftp://:hunter2@x \
        'redis://127.0.0.1:1/?password=a@hunter2'; do
        ! MLWRAP_REMOTE=$url mlwrap doctor; done)sh"),
              testing::AllOf(HasSubstr("mlwrap-courier"), Not(HasSubstr("hunter2"))));
  EXPECT_EQ(ok("mlwrap config remote_key=x; stat -c %a ~/.config/mlwrap/mlwrap.json"), "600\n");
}

TEST_F(SharingTest, ProjectCannotNameARemoteOrAPrefix) {
  for (const char* name : {"remote", "prefix_command"}) {
    write("one/mlwrap.json", std::format(R"({{"{}": "file:///x"}})", name));
    EXPECT_THAT(sh("cd one; mlwrap gcc -I. -c a.c").err, HasSubstr("may not set"));
  }
}

}  // namespace
}  // namespace mlwrap
