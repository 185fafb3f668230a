// A worker gives the object of a local compile, or the compile runs here.
#include "tests/support/servers.h"

namespace mlwrap {
namespace {

class DistccTest : public ServerSandbox {
 protected:
  void SetUp() override {
    ServerSandbox::SetUp();
    // Run by root, distccd becomes a user who cannot read the project.
    ok(R"(chmod 711 ..; chmod 700 .; mkdir -m 777 ../tmp; mkdir -p ../worker/lib
          cp -r $BUILD/bin ../worker; cp -r $BUILD/lib/mlwrap ../worker/lib; chmod -R a+rX ../worker)");
    set("MLWRAP_PREFIX_COMMAND", "distcc");
    set("DISTCC_DIR", root_);
    write("include/a.h",
          "#pragma once\n#include <assert.h>\n#include <stdio.h>\n"
          "#define TWICE(x) ((x) + (x))\nstatic inline int unused(void) { return 1; }\n");
    write("include/list.h", "#ifdef NAMES\nint first;\n#else\nint second;\n#endif\n");
    write("src/a.c", std::string("#include \"../include/a.h\"\n#include <a.h>\n#include <list.h>\n"
                                 "#define NAMES\n#include <list.h>\n"
                                 "int f(int x) { assert(x); return TWICE(printf(\"%d\", x)); }\n") +
                         kUnit);
  }

  int start_worker(const std::string& path = "${PWD%/*}/worker/bin") {
    const int port = free_port();
    serve(port, std::format("env -i PATH={}:/usr/bin:/bin TMPDIR=${{PWD%/*}}/tmp distccd --daemon "
                            "--no-detach --log-stderr --listen 127.0.0.1 --allow 127.0.0.1 "
                            "--enable-tcp-insecure --port {}",
                            path, port));
    hosts_ += std::format(" 127.0.0.1:{}", port);
    set("DISTCC_HOSTS", hosts_);
    return port;
  }

  // Compares with a compile that has no prefix. Gives whether a worker ran it.
  bool is_distributed(const std::string& command) {
    SCOPED_TRACE(command);
    const std::string script =
        "rm -f a.[ods]; MLWRAP_RECACHE=1 mlwrap " + command + "; md5sum a.[ods]";
    const Finished local = sh("MLWRAP_PREFIX_COMMAND=; " + script);
    const Finished farmed = sh("mlwrap -z; " + script);
    EXPECT_EQ(farmed.status(), local.status());
    EXPECT_EQ(farmed.out, local.out);
    EXPECT_EQ(farmed.err, local.err);
    why_ = explain("a.o")["miss"].dump();
    return count("distributed") == 1;
  }

  std::string hosts_;
  std::string why_;
};

TEST_F(DistccTest, WorkersGiveTheSameFiles) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  start_worker();
  start_worker();
  for (const char* slice : {"never", "always"}) {
    set("MLWRAP_SLICE", slice);
    for (const char* command :
         {"gcc -O2 -Wall -g -Iinclude -MD -MP -c src/a.c",
          "gcc -O2 -I$PWD/include -Wp,-MMD,a.d -c $PWD/src/a.c",
          "gcc -O2 -g -isystem src/../include -MMD -MT x -c src/a.c -o a.o"}) {
      ok(std::string("MLWRAP_PREFIX_COMMAND= MLWRAP_RECACHE=1 mlwrap ") +
         command);  // It vets the headers.
      EXPECT_TRUE(is_distributed(command)) << why_;
      EXPECT_EQ(count("tuned"), 1);
      EXPECT_EQ(count("sliced"), slice == std::string("always"));
    }
  }
  write("a.cc", "#include <vector>\nint f(std::vector<int> v) { return v.at(1); }\n");
  EXPECT_TRUE(is_distributed("g++ -O2 -g -MD -c a.cc")) << why_;
  set("MLWRAP_POLICY", "exact");
  ok("mlwrap -z; mlwrap run -- sh -c 'gcc -O2 -g -Iinclude -c src/a.c'");
  ok("gcc -O2 -g -Iinclude -c src/a.c -o plain.o; cmp a.o plain.o");
  EXPECT_EQ(count("distributed"), 1);
}

TEST_F(DistccTest, ResultIsCachedAndGoesStale) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  start_worker();
  const std::string command = "mlwrap gcc -O2 -Inew -Iinclude -c src/a.c";
  ok(command + "; " + command);
  EXPECT_EQ(count("hits"), 1);
  write("new/list.h", "int third;\n");
  EXPECT_THAT(ok(command + "; nm a.o"), HasSubstr("third"));
  EXPECT_EQ(count("distributed"), 2);
}

TEST_F(DistccTest, ProfileAndPinsGoAlong) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  start_worker();
  write("modes/modes.json", R"({"mine": ["fill"]})");
  write("modes/mine.hmod", "UNROLL.FACTOR=4\n");
  ok("echo total > hot; mlwrap profile import -o profile hot");
  set("MLWRAP_MODES", "modes");
  set("MLWRAP_PROFILE", "profile");
  EXPECT_TRUE(is_distributed("gcc -O2 -Iinclude -c src/a.c")) << why_;
  EXPECT_EQ(function("a.o", "fill")["reason"], "pin");
  EXPECT_EQ(function("a.o", "total")["reason"], "profile_hot");
}

TEST_F(DistccTest, WhatOnlyThisMachineCanDoStaysHere) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  start_worker();
  write("data", "bytes");
  for (const auto& [source, options] : std::initializer_list<std::array<const char*, 2>>{
           {"int f(int x) {\n  if (x)\n    x++;\n    x++;\n  return x;\n}", "-Wall"},
           {"asm(\".incbin \\\"data\\\"\");", ""},
           {"int date = sizeof __DATE__;", ""},
           {"int f(void) { return 1; }", "-fstack-usage"},
           {"int x;", "-march=native"},
           {"syntax error", ""}}) {
    write("a.c", source);
    ok("mlwrap daemon stop");
    EXPECT_FALSE(is_distributed(std::string("gcc -O2 -c a.c ") + options));
    EXPECT_THAT(why_, HasSubstr("not distributed"));
  }
}

TEST_F(DistccTest, WorkerWithAnotherFileIsNotBelieved) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  // Seen from where a worker compiles, that is a file of its own.
  write("a.c", R"(asm(".incbin \"../mirror/index\"");)");
  write("../mirror/index", "the caller's");
  start_worker();
  EXPECT_FALSE(is_distributed("gcc -c a.c"));
  EXPECT_THAT(why_, HasSubstr("the worker has another ../mirror/index"));
  ok("for n in 1 2 3 4; do mlwrap gcc -DN=$n -c a.c; done");
  EXPECT_THAT(explain("a.o")["miss"].dump(), HasSubstr("of no use lately"));
}

TEST_F(DistccTest, LostWorkerOrOneWithoutMlwrapLeavesARightObject) {
  const int port = start_worker("/nowhere");
  EXPECT_FALSE(is_distributed("gcc -O2 -Iinclude -c src/a.c"));
  signal_server(port, SIGKILL);
  set("DISTCC_BACKOFF_PERIOD", "0");
  for (const char* fallback : {"0", "1"}) {
    set("DISTCC_FALLBACK", fallback);
    EXPECT_FALSE(is_distributed("gcc -O2 -Iinclude -c src/a.c"));
  }
  set("MLWRAP_PREFIX_COMMAND", "no-such-program");
  EXPECT_FALSE(is_distributed("gcc -O2 -Iinclude -c src/a.c"));
  EXPECT_EQ(count("not_distributed"), 1);
}

}  // namespace
}  // namespace mlwrap
