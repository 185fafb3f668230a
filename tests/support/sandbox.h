// A scratch project with its own home, state folder and daemon, in which tests type commands.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "base/json_file.h"
#include "base/process.h"

namespace mlwrap {

using testing::HasSubstr;
using testing::Not;

// Two functions with work for the optimiser, and nothing that a guard looks for.
inline constexpr const char* kUnit = R"(
int total(const int* values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * 3;
  return sum;
}
void fill(int* values, int count, int step) {
  for (int i = 0; i < count; i++) values[i] = i * step;
}
)";

// Whether scripts/test-compilers has put another GCC in front of the one that mlwrap was built
// with.
bool is_another_compiler();

// For a case that counts on something which another GCC may lack.
#define SKIP_FOR_ANOTHER_COMPILER_IF(condition) \
  if (is_another_compiler() && (condition)) GTEST_SKIP() << "this compiler differs: " #condition

class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Runs Bash in the project's folder, with mlwrap on PATH. $RUN starts a program that gcc has
  // made.
  Finished sh(const std::string& script);
  // The script must succeed. Gives what it printed on stdout.
  std::string ok(const std::string& script);

  // Paths are relative to the project's folder.
  [[nodiscard]] std::string path(const std::string& name) const {
    return root_ + "/project/" + name;
  }
  void write(const std::string& name, const std::string& text);
  std::string read(const std::string& name);
  void set(const std::string& variable, const std::string& value) { variables_[variable] = value; }

  // A top-level count or a reason, from `mlwrap stats`.
  int count(const std::string& name);
  Json explain(const std::string& file);
  Json function(const std::string& file, const std::string& name);

  // The oracle. Runs the script with $W empty and then with W=mlwrap, each time from the same
  // files, and compares status, messages and files. What the second run wrote stays.
  void expect_as_plain(const std::string& script);

  std::string root_;

 private:
  std::map<std::string, std::string> files();

  std::map<std::string, std::string> variables_;
};

// Names each case of a table after its `name`.
inline constexpr auto kByName = [](const auto& info) { return std::string(info.param.name); };

}  // namespace mlwrap
