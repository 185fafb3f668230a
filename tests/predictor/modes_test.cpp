#include <gmock/gmock.h>

#include <random>

#include "predictor/hmod.h"
#include "predictor/names.h"

namespace mlwrap {
namespace {

TEST(Hmod, RoundTrips) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Mode mode;
    for (const PropertyRow& row : kProperties) mode[row.id] = random() % (row.max + 1);
    EXPECT_EQ(parse_hmod("m", format_hmod(mode)).value(), mode);
  }
}

TEST(Hmod, ReadsAsPeopleType) {
  Mode expected = kFullMode;
  expected[Property::unroll] = 0;
  expected[Property::scals] = 2;
  EXPECT_EQ(
      parse_hmod("m", "\xEF\xBB\xBF unroll.Enabled = 0 \r\n\r\n# note\r\nSCALS.MAXPASS=2").value(),
      expected);
  EXPECT_EQ(parse_hmod("m", "# note\rUNROLL.ENABLED=0\rSCALS.MAXPASS=2\r").value(), expected);
  EXPECT_EQ(parse_hmod("m", "").value(), kFullMode);
}

TEST(Hmod, BadLinesAreNamed) {
  for (const char* line : {"UNROLL.ENABLED", "UNROL.ENABLED=0", "SCALS.MAXPASS=4",
                           "SCALS.MAXPASS=-1", "SCALS.MAXPASS=", "PRE.ENABLED=1"}) {
    const auto mode = parse_hmod("m.hmod", std::string("PRE.ENABLED=0\n") + line);
    ASSERT_FALSE(mode) << line;
    EXPECT_THAT(mode.error(), testing::StartsWith("m.hmod:2: "));
  }
}

TEST(FunctionPatterns, TheMostSpecificWins) {
  FunctionPatterns patterns;
  size_t number = 0;
  for (const char* pattern : {"pa*", "parse", "sql/lex.c:parse", "db::get", "db::put(int)"}) {
    patterns.add(pattern, number++);
  }
  EXPECT_EQ(patterns.find("/src/a.c", "paint"), 0);
  EXPECT_EQ(patterns.find("/src/a.c", "parse.part.0"), 1);
  EXPECT_EQ(patterns.find("/src/sql/lex.c", "parse"), 2);
  EXPECT_EQ(patterns.find("/src/nosql/lex.c", "parse"), 1);
  EXPECT_EQ(patterns.find("/src/a.cc", "_ZN2db3getEv"), 3);
  EXPECT_EQ(patterns.find("/src/a.cc", "_ZN2db3putEi.isra.0"), 4);
  EXPECT_EQ(patterns.find("/src/a.cc", "_ZN2db3putEc"), std::nullopt);
}

}  // namespace
}  // namespace mlwrap
