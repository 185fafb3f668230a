#include "tests/support/sandbox.h"

#include <filesystem>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"

namespace mlwrap {

namespace fs = std::filesystem;

bool is_another_compiler() { return !environment_value("TEST_COMPILER_FOLDER").empty(); }

void Sandbox::SetUp() {
  root_ = real_path(testing::TempDir() + "mlwrap-test.XXXXXX");
  ASSERT_NE(mkdtemp(root_.data()), nullptr);
  fs::create_directory(path(""));
  const std::string compilers =
      is_another_compiler() ? environment_value("TEST_COMPILER_FOLDER") : COMPILER_FOLDER;
  const std::string plugin = is_another_compiler() ? environment_value("TEST_PLUGIN")
                                                   : BUILD_FOLDER "/lib/mlwrap/mlwrap_gcc.so";
  variables_ = {{"PATH", BUILD_FOLDER "/bin:" BUILD_FOLDER "/tests:" + compilers +
                             ":" COMPILER_FOLDER ":/usr/bin:/bin:/usr/sbin"},
                {"HOME", root_ + "/home"},
                {"LC_ALL", "C"},
                {"BUILD", BUILD_FOLDER},
                {"SOURCE", SOURCE_FOLDER},
                {"PLUGIN", plugin},
                {"MLWRAP_PLUGINS", is_another_compiler() ? parent_of(parent_of(plugin)) : ""},
                {"RUN", environment_value("TEST_RUN")},
                {"MLWRAP_DIR", root_ + "/state"},
                {"GCC", compilers + "/gcc"},
                // Tests that expect a mode must not meet a function that was drawn for every pass.
                {"MLWRAP_SAMPLE", "0"},
                {"MLWRAP_IDLE_SECONDS", "60"}};
}

void Sandbox::TearDown() {
  EXPECT_EQ(sh("mlwrap daemon stop").status(), 0);
  fs::remove_all(root_);
}

Finished Sandbox::sh(const std::string& script) {
  Arguments words{"env", "-i", "-C", path("")};
  for (const auto& [name, value] : variables_) words.emplace_back(name).append("=").append(value);
  words.insert(words.end(), {"bash", "-e", "-o", "pipefail", "-c", "exec </dev/null\n" + script});
  return run(Command::of(words)).value();
}

std::string Sandbox::ok(const std::string& script) {
  const Finished finished = sh(script);
  EXPECT_EQ(finished.status(), 0) << script << "\n" << finished.out << finished.err;
  return finished.out;
}

void Sandbox::write(const std::string& name, const std::string& text) {
  fs::create_directories(parent_of(path(name)));
  ASSERT_TRUE(replace_file(path(name), text));
}

std::string Sandbox::read(const std::string& name) { return read_file(path(name)).value(); }

int Sandbox::count(const std::string& name) {
  const Json stats = Json::parse(ok("mlwrap stats --json"));
  for (const Json& reasons : stats) {
    if (reasons.contains(name)) return reasons[name];
  }
  return stats.at(name);
}

Json Sandbox::explain(const std::string& file) {
  return Json::parse(ok("mlwrap explain --json " + file));
}

Json Sandbox::function(const std::string& file, const std::string& name) {
  const Json record = explain(file);
  for (const Json& entry : record.at("functions")) {
    if (entry["name"] == name) return entry;
  }
  ADD_FAILURE() << name << " is not among the functions of " << file;
  return {};
}

std::map<std::string, std::string> Sandbox::files() {
  std::map<std::string, std::string> found;
  for (const auto& entry : fs::recursive_directory_iterator(path(""))) {
    found[entry.path()] = short_id_of(read_file(entry.path()).value_or("")) + " mode " +
                          std::to_string(static_cast<int>(entry.symlink_status().permissions()));
  }
  return found;
}

void Sandbox::expect_as_plain(const std::string& script) {
  SCOPED_TRACE(script);
  // The plain run gets the copy, so that the files which mlwrap has seen stay the same files.
  const std::string project = root_ + "/project";
  fs::rename(project, project + ".kept");
  ASSERT_EQ(run(Command::of({"cp", "-a", project + ".kept", project})).value().status(), 0);
  const Finished plain = sh("W=; " + script);
  const auto plain_files = files();
  fs::remove_all(project);
  fs::rename(project + ".kept", project);
  const Finished wrapped = sh("W=mlwrap; " + script);
  EXPECT_EQ(wrapped.status(), plain.status());
  EXPECT_EQ(wrapped.out, plain.out);
  EXPECT_EQ(wrapped.err, plain.err);
  EXPECT_EQ(files(), plain_files);
}

}  // namespace mlwrap
