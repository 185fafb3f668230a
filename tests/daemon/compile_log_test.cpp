#include "daemon/compile_log.h"

#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

using CompileLogTest = Sandbox;

CompileRecord record_of(int number) {
  CompileRecord record;
  record.source = "/src/" + std::to_string(number) + ".c";
  record.output = record.source + ".o";
  record.origin = "marker-" + std::to_string(number) + std::string(1000, 'x');
  return record;
}

TEST_F(CompileLogTest, OldestRecordsMakeWay) {
  {
    CompileLog log(path("log"), 10'000);
    for (int i = 0; i < 100; ++i) log.append(record_of(i));
  }
  CompileLog log(path("log"), 10'000);
  EXPECT_EQ(log.size(), 9);
  EXPECT_FALSE(log.latest("/src/0.c"));
  EXPECT_TRUE(log.latest("/src/99.c.o"));
  EXPECT_EQ(log.read_from(0).records.at(0).source, "/src/91.c");
}

TEST_F(CompileLogTest, FlippedByteLosesOneRecordOnly) {
  {
    CompileLog log(path("log"));
    for (int i = 0; i < 3; ++i) log.append(record_of(i));
  }
  std::string bytes = read("log");
  for (size_t at = 0; (at = bytes.find("marker-1", at)) != std::string::npos;) bytes[at] = 'M';
  write("log", bytes);
  CompileLog log(path("log"));
  EXPECT_FALSE(log.latest("/src/1.c"));
  EXPECT_EQ(log.read_from(0).records.size(), 2);
}

}  // namespace
}  // namespace mlwrap
