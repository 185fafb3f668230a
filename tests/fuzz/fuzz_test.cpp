#include <random>

#include "cache/dependency_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

class FuzzTest : public testing::TestWithParam<fuzz::Target> {};

TEST_P(FuzzTest, AcceptsItsSampleAndSurvivesMutations) {
  const std::string sample = GetParam().sample();
  ASSERT_TRUE(GetParam().parse(sample));
  std::mt19937 dice(10);
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string bytes = sample;
    for (auto changes = 1 + (dice() % 3); changes > 0 && !bytes.empty(); --changes) {
      const std::string piece = dice() % 2 == 0 ? sample.substr(dice() % sample.size(), dice() % 12)
                                                : std::string(1, static_cast<char>(dice()));
      bytes.replace(dice() % bytes.size(), dice() % 4, piece);
    }
    refused += GetParam().parse(bytes) ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

TEST(FuzzFindings, StayMended) {
  EXPECT_EQ(cache::without_dependency("a  /p :", "/p"), "");
  EXPECT_EQ(Json(255).get<uint8_t>(), 255);
  for (const char* number : {"3e52", "1.5", "-1", "256"})
    EXPECT_THROW(Json::parse(number).get<uint8_t>(), Json::exception);
}

INSTANTIATE_TEST_SUITE_P(Parsers, FuzzTest,
                         testing::ValuesIn(fuzz::targets().begin(), fuzz::targets().end()),
                         kByName);

}  // namespace
}  // namespace mlwrap
