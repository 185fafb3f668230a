// The slice as a second key, and the choice of when to find it.
#include "tests/support/slicing.h"

namespace mlwrap {
namespace {

class SliceHitsTest : public SlicingSandbox {
 protected:
  void SetUp() override {
    SlicingSandbox::SetUp();
    flags_ += " -std=gnu17 -MP -Iearly -I.";
    write("a.h",
          "#pragma once\n#define STEP 2\nstruct far { int n; };\nstruct near { int n; struct far* "
          "far; };\n"
          "static inline int step(struct near* p) {\n  return p->n + STEP;\n}\n");
    write("a.c", "#include <a.h>\nint f(struct near* p) {\n  return step(p); /* one */\n}\n");
    write("b.c", "#include <a.h>\nint g(struct near* p) { return p->far->n; }\n");
  }
};

TEST_F(SliceHitsTest, UnusedChangesHit) {
  EXPECT_EQ(compile("a"), Way::whole);
  for (const char* unused : {"int added(void);\n", "#define OTHER 1\n", "/* a comment */\n",
                             "#include <stddef.h>\n", "#include \"odd name#$.h\"\n"}) {
    write("odd name#$.h", "typedef int odd;\n");
    replace("a.h", "#define STEP", unused + std::string("#define STEP"));
    EXPECT_EQ(compile("a"), Way::slice_hit) << unused;
  }
  replace("a.c", "/* one */", "/* two\n lines */");
  EXPECT_EQ(compile("a"), Way::slice_hit);
  EXPECT_THAT(ok("mlwrap explain a.c"), HasSubstr("but not its slice"));
  EXPECT_EQ(compile("a"), Way::hit);
  flags_ += " -DUNUSED";
  EXPECT_EQ(compile("a"), Way::slice_hit);
}

TEST_F(SliceHitsTest, OnlyUsersOfAChangeAreCompiledAndItIsNamed) {
  compile("a");
  compile("b");
  replace("a.h", "struct far { int n; }", "struct far { int m, n; }");
  EXPECT_EQ(compile("b"), Way::sliced);
  EXPECT_THAT(ok("mlwrap explain b.c"),
              HasSubstr("a.h changed; in its slice, ./a.h:3: struct far"));
  EXPECT_EQ(compile("a"), Way::slice_hit);
  replace("a.h", "STEP 2", "STEP 3");
  EXPECT_EQ(compile("a"), Way::sliced);
  EXPECT_EQ(compile("b"), Way::slice_hit);
  EXPECT_EQ(
      ok("mlwrap slice -- gcc -std=gnu17 -I. -c a.c"),
      "./a.h:4: struct near\n./a.h:5: step\na.c:2: f\n3 of 4 declarations, 48 of 58 tokens\n");
}

TEST_F(SliceHitsTest, ResultThatWasFoundBySliceGoesStale) {
  compile("a");
  append("a.h", "int added(void);\n");
  ASSERT_EQ(compile("a"), Way::slice_hit);
  write("early/a.h", "struct near;\nint step(struct near*);\n");
  EXPECT_EQ(compile("a"), Way::sliced);
}

TEST_F(SliceHitsTest, IncludeThatGccNeverSawIsStillAnInput) {
  write("sub/b.h", "#include \"a.h\"\n");
  replace("a.c", "int f", "#include \"sub/b.h\"\nint f");
  compile("b");
  ASSERT_EQ(compile("a"), Way::sliced);
  write("sub/a.h", "int emitted = 1;\n");
  EXPECT_NE(compile("a"), Way::hit);
}

TEST_F(SliceHitsTest, HeaderThatTheAssemblerReadsIsStillAnInput) {
  append("a.c", "asm(\".incbin \\\"./a.h\\\"\");\n");
  compile("a");
  append("a.h", "/* in the object */\n");
  EXPECT_EQ(compile("a"), Way::sliced);
}

TEST_F(SliceHitsTest, UnusedFaultIsReported) {
  compile("a");
  const std::string clean = read("a.h");
  for (const char* fault : {"static inline int bad(void) { int unused; return 0; }\n", "/* /* */\n",
                            "#warning now\n", "#if 1\n#endif junk\n", "int broken(unknown_t);\n"}) {
    write("a.h", clean + fault);
    EXPECT_NE(compile("a"), Way::slice_hit) << fault;
    EXPECT_NE(messages_, "");
  }
}

TEST_F(SliceHitsTest, CommentsThatGccReadsCount) {
  flags_ += " -Wextra";
  write("a.c",
        "int f(int a) {\n  switch (a) {\n  case 0: a++; /* fall through */\n  default: a--;\n  }\n"
        "  if (a)\n    a++;\n  a++;\n  return a;\n}\n");
  compile("a");
  replace("a.c", "\n  a++;", "\n    a++;");
  compile("a");
  EXPECT_THAT(messages_, HasSubstr("misleading"));
  replace("a.c", "\n    a++;\n  return", "\n  a++;\n  return");
  replace("a.c", "fall through", "go on");
  compile("a");
  EXPECT_THAT(messages_, HasSubstr("fall through"));
}

TEST_F(SliceHitsTest, MessagesAreReplayedWhileTheFilesTheyNameAreTheSame) {
  append("a.c", "static int idle;\n");
  compile("a");
  append("a.h", "int added(void);\n");
  EXPECT_EQ(compile("a"), Way::slice_hit);
  EXPECT_THAT(messages_, HasSubstr("idle"));
  write("a.c", "\n" + read("a.c"));
  EXPECT_EQ(compile("a"), Way::sliced);
}

TEST_F(SliceHitsTest, DebugInformationStaysRight) {
  flags_ += " -g";
  view_ =
      "objdump -d --dwarf=decodedline x.o; readelf -wi x.o | grep -E "
      "'decl_(line|column)|DW_TAG_member' | cut -d: -f2-";
  append("a.h", "struct spare { int n; };\n");
  compile("b");
  EXPECT_EQ(compile("a"), Way::sliced);
  append("a.h", "int added(void);\n");
  EXPECT_EQ(compile("a"), Way::slice_hit);
  for (const char* moved : {"static inline", "struct far {"}) {
    replace("a.h", moved, "\n" + std::string(moved));
    EXPECT_EQ(compile("a"), Way::sliced) << moved;
  }
}

TEST_F(SliceHitsTest, FileNameInsideAFunctionCountsForDebugging) {
  flags_ += " -g";
  view_ = "objdump --dwarf=decodedline x.o";
  for (const std::string name : {"old.y", "new.y"}) {
    write("a.c", "int f(int x) {\n#line 10 \"" + name + "\"\nreturn x * 3;\n}\n");
    EXPECT_NE(compile("a"), Way::slice_hit);
  }
}

TEST_F(SliceHitsTest, MovingADeclarationIntoTheMainFileMisses) {
  const std::string header = read("a.h");
  append("a.h", "static const int limit = 5;\n");
  compile("a");
  write("a.h", header);
  replace("a.c", "int f", "static const int limit = 5;\nint f");
  compile("a");
  EXPECT_THAT(messages_, HasSubstr("unused-const-variable"));
}

TEST_F(SliceHitsTest, ExactHitsOnlyIfNoTokenChanged) {
  set("MLWRAP_POLICY", "exact");
  flags_ += " -g";
  compile("b");
  EXPECT_EQ(compile("a"), Way::whole);
  append("a.h", "#define OTHER /* unused */\n");
  EXPECT_EQ(compile("a"), Way::slice_hit);
  append("a.h", "extern long double added;\n");
  EXPECT_EQ(compile("a"), Way::whole);
}

TEST_F(SliceHitsTest, PinsStillDecide) {
  set("MLWRAP_POLICY", "fast");
  ok("mlwrap gcc -O2 -I. -c a.c; echo 'int added(void);' >>a.h");
  write("modes/modes.json", R"({"full": ["f"]})");
  ok("MLWRAP_MODES=modes mlwrap gcc -O2 -I. -c a.c");
  EXPECT_EQ(function("a.c", "f")["mode"], "full");
  EXPECT_EQ(count("hits"), 0);
}

TEST_F(SliceHitsTest, AnErrorCostsASecondCompileOnlyOnce) {
  compile("a");
  append("a.c", "int broken = ;\n");
  EXPECT_EQ(compile("a"), Way::retried);
  append("a.c", "int still = ;\n");
  EXPECT_EQ(compile("a"), Way::whole);
}

TEST_F(SliceHitsTest, DamageToTheShelfReadsAsAbsence) {
  for (const char* damage : {"truncate -s 100", "truncate -s -9", "shred -x -n1", "rm"}) {
    compile("a");
    ok(damage + std::string(" $MLWRAP_DIR/{vetted,headers}-1"));
    append("b.c", "int g(struct near*);\n");
    EXPECT_NE(compile("b"), Way::retried) << damage;
    append("a.c", "int f(struct near*);\n");
  }
  ok("mlwrap cache clear; test ! -e $MLWRAP_DIR/vetted-1");
}

TEST_F(SliceHitsTest, AutoFindsTheSliceOfALongCompile) {
  set("MLWRAP_SLICE", "auto");
  append("a.c",
         "#define F(n) int g##n(int* v, int k) { while (k--) v[k] = v[k] / n ? v[n] : k; return "
         "*v; }\n");
  for (int i = 1; i < 600; ++i) append("a.c", std::format("F({})\n", i));
  EXPECT_EQ(compile("a"), Way::whole);
  append("a.h", "int added(void);\n");
  EXPECT_EQ(compile("a"), Way::slice_hit);
}

TEST_F(SliceHitsTest, AutoSlicesAQuickUnitOnlyIfItHasManyHeaders) {
  set("MLWRAP_SLICE", "auto");
  EXPECT_EQ(compile("a"), Way::whole);
  EXPECT_EQ(compile("b"), Way::whole);
  EXPECT_EQ(explain("b.c")["slice"]["finding_us"], 0);

  flags_ += " -Wextra";
  std::string heavy;
  for (int i = 0; i < 9000; ++i)
    heavy +=
        std::format("static inline int f{0}(int a) {{ while (a > {0}) a /= 2; return a; }}\n", i);
  append("a.h", heavy);
  EXPECT_EQ(compile("a"), Way::whole);
  EXPECT_EQ(compile("b"), Way::sliced);
  append("a.h", "int added(void);\n");
  EXPECT_EQ(compile("a"), Way::slice_hit);
  set("MLWRAP_SLICE", "never");
  EXPECT_EQ(compile("b"), Way::whole);
}

}  // namespace
}  // namespace mlwrap
