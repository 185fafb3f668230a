#include "base/wire.h"

#include <gtest/gtest.h>

#include <random>

#include "predictor/unit.h"

namespace mlwrap {
namespace {

UnitFacts random_facts(std::mt19937& random) {
  UnitFacts facts{.functions = std::vector<FunctionFacts>(1 + (random() % 4))};
  for (FunctionFacts& function : facts.functions) {
    function.symbol = {std::string(random() % 200, static_cast<char>(random())), random() % 2 == 0};
    function.inlined.resize(random() % 3);
    for (uint32_t& value : function.features.values) value = random() >> (random() % 32);
  }
  return facts;
}

TEST(Wire, RoundTripsAndRefusesEveryTruncation) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const std::string bytes = wire::encode(random_facts(random));
    EXPECT_EQ(wire::encode(wire::decode<UnitFacts>(bytes).value_or(UnitFacts{})), bytes);
    EXPECT_FALSE(wire::decode<UnitFacts>(bytes + "x"));
    for (size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(wire::decode<UnitFacts>(bytes.substr(0, size)));
    }
  }
}

TEST(Wire, RefusesWhatDoesNotFit) {
  EXPECT_FALSE(wire::decode<uint8_t>(wire::encode(256)));
  EXPECT_FALSE(wire::decode<Attribute>(wire::encode(Attribute::count)));
  EXPECT_FALSE(wire::decode<std::vector<std::string>>(wire::encode(uint64_t{1} << 60)));
}

}  // namespace
}  // namespace mlwrap
