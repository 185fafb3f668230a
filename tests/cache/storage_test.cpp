#include <random>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "daemon/cache_store.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class StorageTest : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    set("MLWRAP_POLICY", "exact");
    write("a.c", "int v = V;");
  }
  bool hits(int variant) {
    ok("mlwrap gcc -c a.c -DV=" + std::to_string(variant));
    return explain("a.c")["hit"];
  }
  int cache(const std::string& action, const char* figure = "entries") {
    return Json::parse(ok("mlwrap cache " + action + " --json")).at(figure);
  }
};

TEST_F(StorageTest, LeastRecentlyUsedGoesFirst) {
  for (const int variant : {1, 2, 3}) hits(variant);
  set("MLWRAP_MAX_SIZE", std::to_string(cache("show", "bytes")) + "B");
  EXPECT_TRUE(hits(1));
  EXPECT_FALSE(hits(4));
  EXPECT_EQ(cache("show"), 3);
  ok("mlwrap daemon stop");
  for (const int variant : {1, 3, 4}) EXPECT_TRUE(hits(variant));
  EXPECT_FALSE(hits(2));
  EXPECT_EQ(ok("find $MLWRAP_DIR/cache-1 -type f | wc -l"), "3\n");
}

TEST_F(StorageTest, TrimVerifyAndClear) {
  for (const int variant : {1, 2, 3, 4}) hits(variant);
  EXPECT_EQ(cache("verify", "damaged"), 0);
  ok("truncate -s -1 $(find $MLWRAP_DIR/cache-1 -type f | sed -n 1p)");
  EXPECT_EQ(cache("verify", "damaged"), 1);
  EXPECT_EQ(cache("trim"), 3);
  EXPECT_EQ(cache("trim " + std::to_string(cache("show", "bytes") - 1) + "B"), 2);
  EXPECT_EQ(cache("clear"), 0);
  EXPECT_EQ(ok("find $MLWRAP_DIR/cache-1 -type f"), "");
}

TEST_F(StorageTest, HabitsFromCcache) {
  hits(1);
  EXPECT_EQ(ok("mlwrap -M 20G >/dev/null; mlwrap config max_size"), "20G\n");
  EXPECT_THAT(ok("mlwrap -s"), HasSubstr("first_compile"));
  ok("mlwrap -Cz");
  EXPECT_EQ(count("misses"), 0);
  EXPECT_FALSE(hits(1));
  EXPECT_THAT(sh("mlwrap -M lots").err, HasSubstr("'lots' is not a size"));
}

TEST(Sizes, ReadAsPeopleType) {
  EXPECT_EQ(parse_size("500M"), 500'000'000);
  EXPECT_EQ(parse_size("1.5 kib"), 1536);
  EXPECT_EQ(parse_size("2"), uint64_t{2} << 30);
  EXPECT_EQ(parse_size("7B"), 7);
  for (const char* bad : {"", "G", "-1G", "1X", "1GG", "1.2.3M", "99999999T"})
    EXPECT_FALSE(parse_size(bad)) << bad;
}

TEST_F(StorageTest, AnyDamagedByteReadsAsAMissAndHeals) {
  hits(1);
  const std::string right = read("a.o");
  std::mt19937 random(1);
  for (int round = 0; round < 25; ++round) {
    const std::string entry(
        trimmed(ok("mlwrap cache >/dev/null; find $MLWRAP_DIR/cache-1 -type f")));
    std::string bytes = read_file(entry).value();
    bytes[round < 8 ? round * 3 : random() % bytes.size()] ^=
        static_cast<char>(1 + (random() % 255));
    if (round % 5 == 4) bytes.resize(random() % bytes.size());
    ASSERT_TRUE(replace_file(entry, bytes));
    hits(1);
    EXPECT_EQ(read("a.o"), right);
    EXPECT_TRUE(hits(1));
  }
  EXPECT_GT(count("entry_gone"), 15);
}

TEST_F(StorageTest, EntryUnderAnotherNameIsNotBelieved) {
  for (const int variant : {1, 2}) hits(variant);
  ok("mlwrap daemon stop; set -- $(find $MLWRAP_DIR/cache-1 -type f); mv $1 t; mv $2 $1; mv t $2");
  EXPECT_FALSE(hits(1));
}

TEST_F(StorageTest, LostIndexIsRebuiltFromTheFiles) {
  for (const int variant : {1, 2}) hits(variant);
  for (const char* damage : {"rm", "shred -n1", "truncate -s 9000"}) {
    ok(std::string("mlwrap daemon stop; ") + damage + " $MLWRAP_DIR/index-1");
    expect_as_plain("$W gcc -c a.c -DV=1");
    EXPECT_TRUE(hits(2)) << damage;
    EXPECT_EQ(cache("show"), 2);
  }
}

TEST_F(StorageTest, EntriesThatCannotBeWrittenOrAreDeletedDoNoHarm) {
  hits(1);
  ok("mlwrap cache; rm -r $MLWRAP_DIR/cache-1; touch $MLWRAP_DIR/cache-1");
  for (int i = 0; i < 2; ++i) expect_as_plain("$W gcc -c a.c -DV=1");
  EXPECT_EQ(cache("show"), 0);
  ok("rm $MLWRAP_DIR/cache-1");
  EXPECT_FALSE(hits(1));
  EXPECT_TRUE(hits(1));
}

TEST_F(StorageTest, ManyClientsWhileTheDaemonIsKilledAtRandom) {
  ok(R"(for v in $(seq 0 23); do gcc -c a.c -DV=$v -o plain$v.o; done
        RANDOM=1
        (until test -e over; do sleep 0.$((RANDOM % 3))$((RANDOM % 10)); pkill -9 -f "^mlwrapd $MLWRAP_DIR " || true; done) &
        trap 'touch over; wait' EXIT
        seq 640 | xargs -P64 -I{} sh -c 'v=$(({} % 24)); mlwrap gcc -c a.c -DV=$v -o {}.o && cmp {}.o plain$v.o')");
  // On a busy machine no daemon may have lived long enough to store anything.
  const std::string all =
      "for v in $(seq 0 23); do mlwrap gcc -c a.c -DV=$v && cmp a.o plain$v.o; done";
  ok("mlwrap daemon stop; " + all + "; mlwrap stats --zero; " + all);
  EXPECT_EQ(count("hits"), 24);
  EXPECT_EQ(cache("verify", "damaged"), 0);
}

TEST_F(StorageTest, SumsFollowAnySequenceOfChanges) {
  std::mt19937 random(1);
  CacheStore store(path("index"), path("entries"));
  for (int step = 0; step < 600; ++step) {
    const std::string name = to_hex(digest_of(std::to_string(random() % 9))) +
                             std::to_string(1'000'000'000'000'000 + (random() % 60));
    if (step % 7 == 0) store.remove(name);
    if (step % 7 == 1) store.touch(name);
    if (step % 7 > 1) store.add(name, std::string(1 + (random() % 9000), 'x'));
    while (step % 150 == 0 && !store.trim(200'000)) {
    }
  }
  EXPECT_EQ(
      ok("find entries -type f -printf '%s\\n' | awk '{ s += int(($1 + 4095) / 4096) * 4096 } END "
         "{ print NR, s }'"),
      std::to_string(store.usage().entries) + " " + std::to_string(store.usage().bytes) + "\n");
}

}  // namespace
}  // namespace mlwrap
