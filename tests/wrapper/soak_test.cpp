// The quick part of bench/soak, and the faults that it cannot cause.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class SoakTest : public Sandbox {
 protected:
  std::string soak(const std::string& options) {
    return ok("PYTHONDONTWRITEBYTECODE=1 $SOURCE/bench/soak --mlwrap $BUILD/bin/mlwrap " + options);
  }
};

TEST_F(SoakTest, RandomChanges) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  const std::string counts = soak("--rounds 20");
  for (const std::string name : {"hits", "slice_hits", "sliced", "precompiled", "tuned"})
    EXPECT_THAT(counts, testing::ContainsRegex("\\| " + name + " +\\| [1-9]"));
}

TEST_F(SoakTest, RandomFaults) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  EXPECT_THAT(soak("--rounds 20 --faults"), HasSubstr("fault: kill_daemon"));
}

TEST_F(SoakTest, ManyClientsAtOnce) {
  SKIP_FOR_ANOTHER_COMPILER_IF(true);
  EXPECT_THAT(soak("--rounds 1 --jobs 256"), testing::ContainsRegex("hits +\\| [1-9][0-9][0-9]"));
}

TEST_F(SoakTest, FullOrReadOnlyDiskLosesNothing) {
  if (sh("unshare -rm mount -t tmpfs none /tmp").status() != 0) GTEST_SKIP() << "no mounts here";
  write("a.c", kUnit);
  write("b.cc", "#include <stddef.h>\nsize_t n = N;\n");
  write("script", R"(
mkdir $MLWRAP_DIR; mount -t tmpfs -o size=2m,mode=700 none $MLWRAP_DIR
export MLWRAP_POLICY=full MLWRAP_SLICE=always MLWRAP_PRECOMPILE=always
mlwrap model import $SOURCE/tests/formats/version-1/model.json >before
build() {
  for source in a.c b.cc a.c; do
    mlwrap gcc -O2 -DN=$1 -c $source -o ours.o; gcc -O2 -DN=$1 -c $source -o plain.o; cmp ours.o plain.o
  done
}
build 1
cat /dev/zero >$MLWRAP_DIR/filler 2>/dev/null || :
build 2; mlwrap model freeze 2>/dev/null || :; mlwrap daemon stop; build 3; mlwrap daemon stop
mount -o remount,ro $MLWRAP_DIR; build 4; mount -o remount,rw $MLWRAP_DIR
rm $MLWRAP_DIR/filler; mlwrap -z; build 5; mlwrap daemon stop
mlwrap model freeze --off | cmp - before
mlwrap stats --json | grep '"hits": 1')");
  const Finished finished = sh("unshare -rm bash -e script");
  EXPECT_EQ(finished.status(), 0);
  EXPECT_EQ(finished.err, "");
}

}  // namespace
}  // namespace mlwrap
