// Outputs that are not the compile's alone.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class RivalsTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    set("MLWRAP_POLICY", "exact");
    write("a.c", "int a = N;");
    write("b.c", "int b = N;");
  }
};

TEST_F(RivalsTest, TwoCompilesToOnePathDoNotSpoilTheCache) {
  ok(R"(for n in $(seq 20); do
          mlwrap gcc -DN=$n -c a.c -o t.o & mlwrap gcc -DN=$n -c b.c -o t.o; wait
          for source in a.c b.c; do
            mlwrap gcc -DN=$n -c $source -o ours.o; gcc -DN=$n -c $source -o plain.o; cmp ours.o plain.o
          done
        done)");
  EXPECT_GT(count("output_contested"), 0);
}

TEST_F(RivalsTest, OutputThatAnUnseenProgramReplacedIsNotStored) {
  write("cc", "#!/bin/sh\ngcc \"$@\"; test -z \"$spoil\" || LD_PRELOAD= cp b.c a.o");
  ok("chmod +x cc; spoil=1 mlwrap ./cc -DN=1 -c a.c");
  EXPECT_EQ(count("output_contested"), 1);
}

TEST_F(RivalsTest, EmptyOutputThatTheCallerHoldsOpenIsFilled) {
  ok("mlwrap gcc -DN=1 -c a.c");
  expect_as_plain(R"(install -m 600 /dev/null t.o; exec 7<t.o
                     $W gcc -DN=1 -c a.c -o t.o; stat -c %a t.o; wc -c <&7)");
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(RivalsTest, OldDependencyFileKeepsItsMode) {
  ok("mlwrap gcc -DN=1 -MD -c a.c");
  expect_as_plain("chmod 600 a.d; $W gcc -DN=1 -MD -c a.c; stat -c %a a.d");
  EXPECT_EQ(count("hits"), 1);
}

TEST_F(RivalsTest, ScriptMayUseTheOutputsNameOrTheClock) {
  write("cc", "#!/bin/bash\nfor last; do :; done; exec gcc -DN=${#last} \"$@\"");
  expect_as_plain("chmod +x cc; $W ./cc -c a.c -o 1.o; $W ./cc -c a.c -o 22.o");
  write("cc", "#!/bin/bash\nexec gcc -DN=$EPOCHSECONDS \"$@\"");
  ok("chmod +x cc; mlwrap ./cc -c a.c");
  EXPECT_EQ(count("uses_clock"), 1);
}

}  // namespace
}  // namespace mlwrap
