#include "base/files.h"
#include "base/text.h"
#include "tests/support/projects.h"

namespace mlwrap {
namespace {

using PackageTest = ProjectSandbox;

// As root, the user is `nobody`.
constexpr const char* kAsAUser = R"sh(
  as_a_user() {
    [ $EUID = 0 ] || { bash -e -c "$1"; return; }
    chown -R nobody ..; chmod 755 ..
    setpriv --reuid nobody --regid nogroup --clear-groups bash -e -c "$1"
    chown -R root ..
  }
  PATH=${PATH#*:}; )sh";

TEST_F(PackageTest, DebTunesAndCachesCMakeAndMesonForAnyUser) {
  const std::string out = ok(kAsAUser + std::string(R"sh(
    cpack --config $BUILD/CPackConfig.cmake -G DEB -B ../packages >&2
    dpkg-deb --field ../packages/*.deb Depends; dpkg-deb --extract ../packages/*.deb ../unpacked
    if grep -rlF -e "$SOURCE" -e "$BUILD" ../unpacked; then exit 1; fi
    mv ../unpacked/usr '../moved: elsewhere'; mkdir ../bin; ln -s '../moved: elsewhere/bin/mlwrap' ../bin
    PATH=$PWD/../bin:$PATH
    as_a_user '
      export MLWRAP_ONE_SHOT=1
      cmake -B c -G Ninja >&2; meson setup m >&2
      for tree in c m c m; do ninja -C $tree -t clean >&2; mlwrap run -- ninja -C $tree >/dev/null; $tree/app; done 2>&1')sh"));
  EXPECT_THAT(out,
              testing::ContainsRegex(
                  "^libc6[^\n]*\n(.*0 hits and 2 misses \\(2 tuned){2}(.*2 hits and 0 misses){2}"));
}

TEST_F(PackageTest, TarballHasAllItsParts) {
  ok("cpack --config $BUILD/CPackConfig.cmake -G TGZ -B ..; tar -xf ../*.tar.gz "
     "--strip-components=1");
  ok("test -f lib/systemd/user/mlwrap.service -a -f lib/mlwrap/mlwrap_gcc.so; lib/mlwrap/bin/gcc "
     "-O2 -c a.c; bin/mlwrap model show share/mlwrap/default_model.json");
  EXPECT_EQ(count("tuned"), 1);
  ok("diff -r share/mlwrap/source $BUILD/share/mlwrap/source");

  const Finished manual = sh("MANWIDTH=200 man --warnings -M share/man mlwrap");
  EXPECT_EQ(manual.err, "");
  EXPECT_THAT(manual.out,
              testing::ContainsRegex("mlwrap profile record.*--output.*MLWRAP_MAX_SIZE"));

  EXPECT_EQ(ok(". share/bash-completion/completions/mlwrap; COMP_WORDS=(mlwrap daemon sta); "
               "COMP_CWORD=2; _mlwrap mlwrap; echo ${COMPREPLY[@]}"),
            "start status\n");
  EXPECT_EQ(
      ok(R"(zsh -c 'words=(mlwrap report --tr); CURRENT=3; compadd() { echo $found; }; f() { . share/zsh/vendor-completions/_mlwrap; }; f')"),
      "--trace\n");
  EXPECT_EQ(ok("fish -c \". share/fish/vendor_completions.d/mlwrap.fish; complete -C 'mlwrap "
               "config max'; complete -C 'mlwrap explain mai'\""),
            "max_size\nmain.cc\n");
}

TEST_F(PackageTest, NeedsNoTestLibraryWithoutTests) {
  ok("cmake -S $SOURCE -B out -G Ninja -DBUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON; "
     "ninja -C out -n install");
}

class ManualTest : public ProjectSandbox {
 protected:
  static std::string manual() { return read_file(SOURCE_FOLDER "/docs/manual.md").value(); }

  // Each command, and each that has commands of its own, as the program knows them.
  Arguments commands() {
    return std::ranges::to<Arguments>(
        split(trimmed(ok(R"sh(for command in $(mlwrap complete -- ''); do
      more=$([ $command = config ] || mlwrap complete -- $command '')
      for next in ${more:-''}; do echo $command ${next#\'\'}; done; done)sh")),
              '\n'));
  }
};

TEST_F(ManualTest, ShowsEveryCommandAndEachWorks) {
  write("main.cc", R"(extern "C" int total(const int*, int);
    int values[9999];
    int main() { int sum = 0; for (int i = 0; i < 30; i++) sum += total(values, 9999); return sum != 0; })");
  std::string script;
  const std::string text = manual();
  bool inside = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```"))
      inside = line == "```sh";
    else if (inside)
      script.append(line).append("\n");
  }
  for (const std::string& command : commands()) EXPECT_THAT(script, HasSubstr("mlwrap " + command));
  set("MLWRAP_POLICY", "");
  ok("set -x\n" + script);
}

}  // namespace
}  // namespace mlwrap
