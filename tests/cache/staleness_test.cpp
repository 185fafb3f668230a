// Each case misses, hits, and after its change misses again. Plain gcc judges all three.
#include "tests/support/sandbox.h"

namespace mlwrap {
namespace {

struct StalenessCase {
  const char* name;
  const char* setup;
  const char* compile;
  const char* change;
  // A part of what `explain` says of the last miss.
  const char* blamed;
};

// The compile reads the file `vars`, in which a change can set variables.
constexpr const char* kPlain = "$W gcc -O2 -Ifirst -Isecond -MMD -c a.c";
constexpr const char* kUsesHeader = R"(
  mkdir first second; echo '#define V 1' >second/v.h; printf '#include "v.h"\nint v = V;' >a.c)";

constexpr const char* kVersionedHeaders = R"(
  mkdir v1 v2 stable; ln -s v1 current; echo '#include <v.h>' >a.c
  echo 'char v[] = __FILE__;' | tee v1/v.h v2/v.h >stable/v.h)";
constexpr const char* kThreeCopies = R"(
  for i in 1 2 3; do echo '+ 1' >$i.h; touch -d @$i $i.h; done
  printf 'int v = 0\n#import "1.h"\n#import "2.h"\n#import "3.h"\n;' >a.c)";

constexpr const char* kLongSpelling =
    "mkdir one two; echo 'int v;' >one/v.h; echo 'int w;' >two/v.h; ln -s one a-long-name;"
    "echo '#include <v.h>' >a.c";
constexpr const char* kThroughTheLongSpelling = "$W gcc -isystem $PWD/a-long-name -MD -c a.c";

constexpr std::array kStalenessCases{
    StalenessCase{"Source", kUsesHeader, kPlain, "echo 'int w;' >>a.c", "a.c changed"},
    StalenessCase{"Header", kUsesHeader, kPlain, "echo '#define V 22' >second/v.h",
                  "second/v.h changed"},
    StalenessCase{"SameSizeAndTime", kUsesHeader, kPlain,
                  "touch -r second/v.h t; echo '#define V 2' >second/v.h; touch -r t second/v.h",
                  "second/v.h changed"},
    StalenessCase{"HeaderEarlierOnThePath", kUsesHeader, kPlain, "echo '#define V 2' >first/v.h",
                  "first/v.h is new"},
    StalenessCase{"HeaderBesideTheIncluder", kUsesHeader, kPlain, "echo '#define V 2' >v.h",
                  "v.h is new"},
    StalenessCase{"FolderThatAppears", kUsesHeader, "$W gcc -Inew/deep -Isecond -c a.c",
                  "mkdir -p new/deep; echo '#define V 2' >new/deep/v.h", "new is new"},
    StalenessCase{"HeaderInASubfolderThatAppears",
                  "mkdir first; echo '#include <sys/types.h>' >a.c", kPlain,
                  "mkdir first/sys; echo 'int shadow;' >first/sys/types.h", "first/sys is new"},
    StalenessCase{"HeaderRemoved", kUsesHeader, kPlain, "rm second/v.h", "second/v.h is gone"},
    StalenessCase{
        "LinkRetargeted",
        "echo 'int one;' >1.h; echo 'int two;' >2.h; ln -s 1.h v.h; echo '#include \"v.h\"' >a.c",
        kPlain, "ln -sf 2.h v.h", "v.h changed"},
    StalenessCase{"SystemLinkRetargeted",
                  "mkdir system_headers; echo 'int one;' >1.h; echo 'int two;' >2.h; ln -s ../1.h "
                  "system_headers/v.h;"
                  "echo '#include <v.h>' >a.c",
                  "$W gcc -isystem $PWD/system_headers -MD -c a.c",
                  "ln -sf ../2.h system_headers/v.h", "v.h changed"},
    StalenessCase{"SystemHeaderUnderMMD", kUsesHeader, "$W gcc -isystem second -MMD -c a.c",
                  "echo '#define V 2' >second/v.h", "second/v.h changed"},
    StalenessCase{
        "FailedHasInclude",
        R"(printf '#define H <x.h>\n#if __has_include(H)\nint has;\n#endif' >a.c; mkdir first)",
        kPlain, "touch first/x.h", "first/x.h is new"},
    StalenessCase{"PassedHasInclude",
                  R"(printf '#if __has_include("x.h")\nint has;\n#endif' >a.c; touch x.h)", kPlain,
                  "rm x.h", "x.h is gone"},
    StalenessCase{
        "HasIncludeNext",
        R"(mkdir first second; printf '#if __has_include_next(<x.h>)\nint has;\n#endif' >first/x.h
            echo '#include <x.h>' >a.c)",
        kPlain, "touch second/x.h", "second/x.h is new"},
    StalenessCase{
        "CopiesUnderPragmaOnce",
        R"(printf '#pragma once\n__asm__(".byte 1");' | tee 1.h >2.h; touch -d 2020-01-01 1.h 2.h
            printf '#include "1.h"\n#include "2.h"' >a.c)",
        kPlain, "touch 2.h", "the time of 1.h"},
    StalenessCase{"IncbinInAnySpelling",
                  R"(echo one >blob; echo '__asm__(".inc" "BIN \"bl" "ob\"");' >a.c)", kPlain,
                  "echo two >blob", "blob changed"},
    StalenessCase{"IncludeInAssembly",
                  R"(echo '.byte 1' >part; printf '#define X 1\n.include "part"\n' >a.S)",
                  "$W gcc -g -c a.S", "echo '.byte 2' >part", "part changed"},
    StalenessCase{"AssemblySource", "echo '.byte 1' >a.s", "$W gcc -c a.s", "echo '.byte 2' >a.s",
                  "a.s changed"},
    StalenessCase{"ForcedInclude", "echo 'int one;' >f.h; touch a.c", "$W gcc -include f.h -c a.c",
                  "echo 'int two;' >f.h", "f.h changed"},
    StalenessCase{"ResponseFile", "echo '-DV=1' >options; echo 'int v = V;' >a.c",
                  "$W gcc @options -c a.c", "echo '-DV=2' >options",
                  "added -D V=2; removed -D V=1"},
    StalenessCase{"OptionOrder",
                  "echo 'int f(int x) { return x * 9; }' >a.c; echo 'F=\"-O0 -O2\"' >vars",
                  "$W gcc $F -c a.c", "echo 'F=\"-O2 -O0\"' >vars", "their order"},
    StalenessCase{"PrecompiledHeader",
                  "echo 'int v = V;' >p.h; gcc -DV=1 -c p.h; echo '#include \"p.h\"' >a.c",
                  "$W gcc -DV=1 -c a.c", "echo 'int w;' >q.h; gcc -DV=1 -c q.h -o p.h.gch",
                  "p.h.gch changed"},
    StalenessCase{"PrecompiledHeaderAppears", "echo 'int v;' >p.h; echo '#include \"p.h\"' >a.c",
                  "$W gcc -c a.c", "echo 'int w;' >q.h; gcc -c q.h -o p.h.gch", "p.h.gch is new"},
    StalenessCase{"FolderOfPrecompiledHeaders",
                  "echo 'int v;' >p.h; mkdir p.h.gch; echo '#include \"p.h\"' >a.c",
                  "$W gcc -c a.c", "echo 'int w;' >q.h; gcc -c q.h -o p.h.gch/1",
                  "p.h.gch changed"},
    StalenessCase{
        "CompilersOwnProfile",
        "echo 'int main(int c, char**v) { while (c-- > 1) __builtin_puts(v[c]); }' >a.c;"
        "gcc -O2 -fprofile-generate -c a.c; gcc -fprofile-generate a.o -o run; $RUN ./run",
        "$W gcc -O2 -fprofile-use -c a.c", "$RUN ./run $(seq 900)", "a.gcda changed"},
    StalenessCase{"Specs", R"(printf '*cpp:\n+ -DV=1\n\n' >own.specs; echo 'int v = V;' >a.c)",
                  "$W gcc -specs=own.specs -c a.c", "sed -i s/1/2/ own.specs", "specs changed"},
    StalenessCase{
        "VariableThatSpecsRead",
        R"(printf '*cpp:\n+ -DV=%%:getenv(ODD_ONE 0)\n\n' >own.specs; echo 'int v = V;' >a.c; echo 'export ODD_ONE=1' >vars)",
        "$W gcc -specs=own.specs -c a.c", "echo 'export ODD_ONE=2' >vars",
        "the variable ODD_ONE changed"},
    StalenessCase{"PluginAndItsFile",
                  R"(echo '#include <stdio.h>
            int plugin_is_GPL_compatible;
            int plugin_init(void) { putchar(fgetc(fopen("settings", "r"))); return 0; }' >p.c
            gcc -shared -fPIC p.c -o p.so; echo 1 >settings; touch a.c)",
                  "$W gcc -fplugin=./p.so -c a.c", "echo 2 >settings", "settings changed"},
    StalenessCase{
        "PluginReplaced",
        R"(echo 'int plugin_is_GPL_compatible; int plugin_init(void) { return __builtin_puts(V) < 0; }' >p.c
            gcc -shared -fPIC p.c -o p.so -DV='"1"'; touch a.c)",
        "$W gcc -fplugin=./p.so -c a.c", "gcc -shared -fPIC p.c -o p.so -DV='\"2\"'",
        "p.so changed"},
    StalenessCase{"DriverReplaced",
                  R"(echo 'exec gcc -DV=1 "$@"' >cc; chmod +x cc; echo 'int v = V;' >a.c)",
                  "$W ./cc -c a.c", "sed -i s/1/2/ cc", "cc changed"},
    StalenessCase{
        "VariableThatAScriptReads",
        R"(printf '#!/bin/bash\nexec gcc -DV=${level:-1} "$@"' >cc; chmod +x cc; echo 'int v = V;' >a.c)",
        "$W ./cc -c a.c", "echo 'export level=2' >vars", "the variable level is new"},
    StalenessCase{
        "CompilerProperThroughB", "mkdir tools; echo 'int v = 1;' >a.c", "$W gcc -Btools/ -c a.c",
        R"sh(printf '#!/bin/sh\nexec %s -Dv=w "$@"' $(gcc -print-prog-name=cc1) >tools/cc1; chmod +x tools/cc1)sh",
        "cc1 is new"},
    StalenessCase{
        "AssemblerThroughPath",
        R"(mkdir first second; touch a.c; ln -s /usr/bin/as second/own-as; gcc -dumpspecs | grep -A3 '^.invoke_as:' | sed 's/ as / own-as /' >own.specs)",
        "PATH=$PWD/first:$PWD/second:$PATH $W gcc -specs=own.specs -c a.c",
        R"(printf '#!/bin/sh\nexec /usr/bin/as --defsym x=1 "$@"' >first/own-as; chmod +x first/own-as)",
        "the program own-as on PATH changed"},
    StalenessCase{
        "ScriptThatOnlyForwards",
        R"(echo 'int v = V;' >a.c; printf '#!/bin/sh\nexec %s -DV=1 "$@"\n' $(gcc -v 2>&1 | sed -n 's/^COLLECT_GCC=//p' | xargs which) >cc; chmod +x cc)",
        "$W ./cc -c a.c", "sed -i s/V=1/V=2/ cc", "V=2"},
    StalenessCase{"IncludePathVariable", kUsesHeader, "$W gcc -idirafter second -c a.c",
                  "echo '#define V 2' >first/v.h; echo 'export C_INCLUDE_PATH=first' >vars",
                  "C_INCLUDE_PATH is new"},
    StalenessCase{"CompilerPath", "touch a.c", "$W gcc -c a.c",
                  "echo 'export COMPILER_PATH=/nowhere' >vars", "COMPILER_PATH"},
    StalenessCase{"Locale", "echo 'void f(void) { int unused; }' >a.c", "$W gcc -Wall -c a.c",
                  "echo 'export LC_ALL=C.UTF-8' >vars", "LC_ALL changed"},
    StalenessCase{"Colours", "echo 'void f(void) { int unused; }' >a.c",
                  "$W gcc -Wall -fdiagnostics-color=always -c a.c",
                  "echo 'export GCC_COLORS=warning=01\\;32' >vars", "GCC_COLORS is new"},
    StalenessCase{"Terminal",
                  "echo 'void f(void) { int unused; }' >a.c; echo 'run() { $*; }' >vars",
                  "run $W gcc -Wall -c a.c",
                  R"(echo 'run() { TERM=xterm script -qec "$*" /dev/null; }' >vars)", "terminal"},
    StalenessCase{"SourceDateEpoch",
                  "echo 'char d[] = __DATE__;' >a.c; echo 'export SOURCE_DATE_EPOCH=1' >vars",
                  kPlain, "echo 'export SOURCE_DATE_EPOCH=999999' >vars",
                  "SOURCE_DATE_EPOCH changed"},
    StalenessCase{"LineNumbers", "echo 'int f(void) { return 1; }' >a.c", "$W gcc -g -c a.c",
                  "sed -i '1i\\\\' a.c", "a.c changed"},
    StalenessCase{"WorkingFolderThroughALink", "echo 'int v;' >a.c; ln -s . link",
                  "$W gcc -g -c a.c", "echo 'cd link' >vars", "its debug information names"},
    StalenessCase{"SystemFolderLinkRetargeted", kVersionedHeaders,
                  "$W gcc -g -MD -isystem $PWD/current -c a.c", "ln -sfn v2 current",
                  "the real path of"},
    StalenessCase{"SystemFolderBecomesALink", kVersionedHeaders,
                  "$W gcc -g -MD -isystem $PWD/stable -c a.c", "rm -r stable; ln -s v1 stable",
                  "the real path of"},
    StalenessCase{"SystemHeaderBecomesALink", kVersionedHeaders,
                  "$W gcc -g -MD -isystem $PWD/stable -c a.c", "ln -sf ../v1/v.h stable",
                  "v.h changed"},
    StalenessCase{"OneFolderBecomesTwo",
                  "mkdir x; ln -s x y; echo 'static int v;' >x/v.h; echo '#include <v.h>' >a.c",
                  "$W gcc -Wall -Ix -isystem y -c a.c", "rm y; cp -r x y",
                  "a link between folders"},
    StalenessCase{"ThirdCopyOfAHeader", kThreeCopies, "$W gcc -Wno-deprecated -c a.c",
                  "touch -r 1.h 3.h", "or of its copy"},
    StalenessCase{"LibraryEarlierOnThePath", "mkdir lib; echo 'int v;' >a.c",
                  "LD_LIBRARY_PATH=lib $W gcc -c a.c", "cp $(gcc -print-file-name=libm.so.6) lib",
                  "libm.so.6 is new"},
    StalenessCase{"OneOfManyAbsentHeadersAppears", "mkdir first; echo '#include <stdio.h>' >a.c",
                  kPlain, "echo 'int shadow;' >first/stdio.h", "first/stdio.h is new"},
    StalenessCase{
        "EmbeddedFile",
        R"(mkdir data; echo one >data/text; printf 'char t[] = {\n#embed <text>\n};' >a.c)",
        "$W gcc --embed-dir=data -c a.c", "echo two >data/text", "data/text changed"},
    StalenessCase{"SystemHeaderUnderALongSpelling", kLongSpelling, kThroughTheLongSpelling,
                  "echo 'int w;' >one/v.h", "one/v.h changed"},
    StalenessCase{"LongSpellingLeadsElsewhere", kLongSpelling, kThroughTheLongSpelling,
                  "ln -sfn two a-long-name", "a-long-name"},
    StalenessCase{"BrokenLinkComesAlive",
                  "mkdir first; ln -s ../v.h first/stdio.h; echo '#include <stdio.h>' >a.c", kPlain,
                  "echo 'int shadow;' >v.h", "first/stdio.h is new"},
    StalenessCase{
        "LinkThatAScriptFollows",
        R"sh(mkdir v1 v2; ln -s v1 current; echo 'int one;' >v1/v.h; echo 'int two;' >v2/v.h; echo '#include <v.h>' >a.c
            printf '#!/bin/sh\nexec gcc -I$(readlink current) "$@"' >cc; chmod +x cc)sh",
        "$W ./cc -c a.c", "ln -sfn v2 current", "current changed"},
    StalenessCase{"OldCoverageData", "echo 'int f(void) { return 0; }' >a.c",
                  "$W gcc --coverage -frandom-seed=1 -c a.c", "touch a.gcda", "a.gcda is new"},
    StalenessCase{"NativeProcessor", "echo 'int v;' >a.c", "$W gcc -march=native -c a.c",
                  "echo 'int w;' >a.c", "a.c changed"},
    StalenessCase{"Cxx", "echo 'int v;' >v.h; printf '#include <vector>\n#include \"v.h\"' >a.cc",
                  "$W g++ -O1 -MD -c a.cc", "echo 'int w;' >v.h", "v.h changed"},
};

class StalenessTest : public Sandbox, public testing::WithParamInterface<StalenessCase> {};

TEST_P(StalenessTest, HitsUntilTheChange) {
  set("MLWRAP_POLICY", "exact");
  ok(std::string("touch vars\n") + GetParam().setup);
  const std::string compile = std::string("rm -f a.o a.d; . ./vars; ") + GetParam().compile;
  SKIP_FOR_ANOTHER_COMPILER_IF(sh("W=; cp -a . ../trial; cd ../trial; " + compile).status() != 0);
  expect_as_plain(compile);
  expect_as_plain(compile);
  ASSERT_EQ(count("hits"), 1) << ok("mlwrap explain a.o");
  ok(GetParam().change);
  expect_as_plain(compile);
  EXPECT_EQ(count("hits"), 1);
  EXPECT_THAT(ok("mlwrap explain a.o"), HasSubstr(GetParam().blamed));
  expect_as_plain(compile);
  EXPECT_EQ(count("hits") + (count("failed") / 2), 2) << ok("mlwrap explain a.o");
}

INSTANTIATE_TEST_SUITE_P(All, StalenessTest, testing::ValuesIn(kStalenessCases), kByName);

using UnstoredTest = Sandbox;

TEST_F(UnstoredTest, TimeIsNeverReplayed) {
  int calls = 0;
  for (const char* use :
       {"__TIME__", "__DATE__", "__TIMESTAMP__", "JOIN(__TI, ME__)", "FROM_OPTION"}) {
    write("a.c", std::string("#define JOIN(a, b) a##b\nchar when[] = ") + use + ";");
    ok("for i in 1 2; do mlwrap gcc -DFROM_OPTION=__TIME__ -c a.c; done");
    EXPECT_EQ(count("uses_clock"), calls += 2) << use;
  }
  write("a.c", "/* __TIME__ */\n#if 0\n__DATE__\n#endif");
  ok("SOURCE_DATE_EPOCH=1 mlwrap gcc -c a.c; SOURCE_DATE_EPOCH=2 mlwrap gcc -c a.c");
  EXPECT_EQ(count("hits"), 1) << "a mention is no use";
}

TEST_F(UnstoredTest, InputThatChangesDuringTheCompile) {
  write("a.c", "#include \"v.h\"\nint v = V;");
  write(
      "tools/as",
      "#!/bin/sh\n[ -z \"$(cat $0.armed)\" ] || echo '#define V 2' >>v.h\nexec /usr/bin/as \"$@\"");
  ok("chmod +x tools/as; echo 1 >tools/as.armed; echo '#define V 1' >v.h; mlwrap gcc -w -Btools/ "
     "-c a.c");
  EXPECT_EQ(count("input_unstable"), 1);
  EXPECT_THAT(ok("mlwrap explain a.c"),
              HasSubstr("Not stored: an input changed during the compile: v.h"));
}

TEST_F(UnstoredTest, RapidRewritesAreAllSeen) {
  write("a.c", "#include \"v.h\"\nint v = V;");
  ok(R"sh(for i in $(seq 60); do
          echo "#define V $((i % 3 + 1))" >v.h; touch -d 2020-01-01 v.h
          mlwrap gcc -S a.c; grep -q "long.$((i % 3 + 1))" a.s
        done)sh");
  EXPECT_EQ(count("hits"), 57);
}

TEST_F(UnstoredTest, FailedCompile) {
  write("a.c", "int broken(");
  expect_as_plain("$W gcc -c a.c || $W gcc -c a.c");
  EXPECT_EQ(count("failed"), 2);
}

TEST_F(UnstoredTest, InputFromAPipe) {
  write("a.c", "#include \"/dev/stdin\"");
  for (const char* name : {"one", "two"})
    expect_as_plain(std::string("echo 'int ") + name + ";' | $W gcc -c a.c");
  EXPECT_EQ(count("untraceable"), 2);
}

TEST_F(UnstoredTest, AssemblerThatCannotBeTraced) {
  write("as.c",
        "#include <unistd.h>\nint main(int c, char** v) { return execve(\"/usr/bin/as\", v, 0); }");
  write("a.c", kUnit);
  ok("mkdir tools; gcc -static as.c -o tools/as");
  for (int i = 0; i < 2; ++i) expect_as_plain("$W gcc -Btools/ -c a.c");
  EXPECT_EQ(count("untraceable"), 2);
}

using TrackingTest = Sandbox;

// The second pragma lies across the end of the first piece that is hashed.
TEST_F(TrackingTest, WarningAboutTheTimesOfFilesIsNeverStale) {
  for (const size_t lines : {0, 65'520}) {
    write("a.h", std::string(lines, '\n') + "# pragma GCC  dependency \"a.y\"\n");
    write("a.c", "#include \"a.h\"\n");
    expect_as_plain("for day in yesterday tomorrow; do touch -d $day a.y; $W gcc -c a.c; done");
  }
  EXPECT_EQ(count("uses_clock"), 4);
}

TEST_F(TrackingTest, LibraryThatHidesOneOfTheCompilersIsNoticed) {
  if (sh("unshare -rm true").status() != 0) GTEST_SKIP() << "no mount namespaces here";
  write("a.c", kUnit);
  write("steps", R"sh(mkdir lib; cp /etc/ld.so.cache cache; mount --bind cache /etc/ld.so.cache
    for folder in "" "" $PWD/lib; do
      ldconfig -X -C new $folder; cat new >cache; sleep 0.05; mlwrap gcc -c a.c
      cp -n $(ldd $(gcc -print-prog-name=cc1) | grep -o '/.*/libm.so.6') lib
    done
    mlwrap explain a.c; mlwrap daemon stop)sh");
  EXPECT_THAT(ok("unshare -rm bash -e steps"), HasSubstr("libm.so.6 changed"));
  EXPECT_EQ(count("hits"), 1);
}

}  // namespace
}  // namespace mlwrap
