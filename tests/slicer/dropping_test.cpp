// What a compile of the slice leaves out changes neither the object nor the messages.
#include "tests/support/slicing.h"

namespace mlwrap {
namespace {

struct Case {
  const char* name;
  const char* header;
  const char* source;
  const char* flags = "";
  // Part of what plain gcc says.
  const char* message = "";
};

class DroppingTest : public SlicingSandbox, public testing::WithParamInterface<Case> {
 protected:
  void SetUp() override {
    SlicingSandbox::SetUp();
    flags_ += std::string(" ") + GetParam().flags;
    write("a.h", std::string("long spare(void);\n") + GetParam().header + "\n");
    write("a.c", std::string(GetParam().source) + "\n");
    vet("#include \"a.h\"");
  }
};

class SameObjectTest : public DroppingTest {};

TEST_P(SameObjectTest, ComesFromTheSlice) {
  write("a.c", "#include \"a.h\"\n" + read("a.c"));
  EXPECT_EQ(compile("a"), Way::sliced) << ok("mlwrap explain a.c");
  EXPECT_EQ(status_, 0);
  EXPECT_THAT(messages_, HasSubstr(GetParam().message));
  const Json declarations = explain("a.c")["slice"]["declarations"];
  EXPECT_LT(declarations["compiled"], declarations["whole"]);
}

INSTANTIATE_TEST_SUITE_P(
    , SameObjectTest,
    testing::Values(
        Case{"Emitters",
             "int tentative;\nint defined(void) { return 1; }\nextern int given = 2;\nasm(\".byte "
             "7\");\n"
             "static inline __attribute__((used)) int kept(void) { return 3; }\n"
             "static inline __attribute__((constructor)) void early(void) { tentative++; }",
             "", "-w"},
        Case{"LocalStatics",
             "static inline void f(void) { static int a __attribute__((used)) = 1; }\n"
             "static inline int g(void) { static volatile int b = 2; return b; }\n"
             "static inline int h(void) { static int c = 3; return c; }",
             "", "-O0"},
        Case{"InlineBecomesExternal", "inline int f(void) { return 1; }", "extern int f(void);"},
        Case{"OldInline",
             "inline int f(void) { return 1; }\nint old(a, g) int a; int g(); { return g(a); }", "",
             "-std=gnu89"},
        Case{"Aliases",
             "static inline int target(void) { return 1; }\nint other(void) "
             "__attribute__((alias(\"tar\" \"get\")));\n"
             "static inline int soft(void) { return 2; }\n#pragma weak gentle = soft",
             ""},
        Case{"RenamedBuiltin",
             "void* memcpy(void*, const void*, unsigned long) asm(\"my_copy\");\nchar* "
             "stpcpy(char*, const char*);",
             "struct big { char b[90000]; };\nvoid f(struct big* a, struct big* b) { *a = *b; }\n"
             "unsigned long g(char* a, char* b) { __builtin_strcpy(a, b); return "
             "__builtin_strlen(a); }"},
        Case{"HiddenBuiltin",
             "#pragma GCC visibility push(hidden)\ndouble cbrt(double);\ndouble "
             "sqrt(double);\n#pragma GCC visibility pop",
             "double f(double x) { return __builtin_pow(x, 1. / 3); }",
             "-fPIC -fno-plt -ffast-math"},
        Case{"ReservedRegister", "register long pinned asm(\"rbx\");",
             "int g(void);\nint f(int a) { return g() + a; }"},
        Case{"Packing",
             "#pragma pack(push, 1)\nstruct a { char c; int i; };\n#pragma pack(pop)\n#define PACK "
             "_Pragma(\"pack(2)\")\nPACK\n"
             "struct b { char c; int i; };",
             "int size = sizeof(struct a) * 100 + sizeof(struct b);"},
        Case{"Counter",
             "enum { first = __COUNTER__ };\nstatic inline int f(void) { return __COUNTER__ + "
             "__COUNTER__; }",
             "int next = __COUNTER__;"},
        Case{"LinesInHeaders",
             "int unused(void);\n\nstatic inline int line(void) { return __LINE__ + "
             "__builtin_LINE(); }",
             "int f(void) { return line(); }"},
        Case{"PointersAlone",
             "struct inner { int i; };\nunion other { int j; };\nstruct outer { struct inner* p; "
             "int n; };\n"
             "int take(struct inner*, union other*);",
             "int f(struct outer* o) { return take(0, 0) + o->n; }", "-std=gnu17"},
        Case{"TypesBehindMembers",
             "struct c;\ntypedef struct c c_t;\nstruct b { c_t* (*get)(void); };\nstruct a { union "
             "{ struct b* next; }; };\n"
             "extern struct a* root;\nstruct c { char pad[40]; int n; };\nextern "
             "__typeof__(root->next) other;",
             "int f(void) { return root->next->get()->n + sizeof *other->get(); }", "-std=gnu17"},
        Case{"AliasingInC23",
             "struct a { int i; };\nstruct b { int j; };\nstruct both { struct a* p; };\nextern "
             "struct b** q;",
             "void* f(struct both* x, struct both* y) { *x = *y; *q = 0; return x->p; }"},
        Case{"Redefinitions",
             "#define A 1\nenum { one = A };\n#undef A\n#define A 2\n#define B 3\n#undef B",
             "int B = one + A;\n#ifdef A\nint c;\n#endif"},
        Case{"ReadThrice",
             "#ifdef X\nX(red)\nX(blue)\n#else\n#define X(n) enum { n };\n#include \"a.h\"\n#undef "
             "X\n"
             "#define X(n) int get_##n(void);\n#include \"a.h\"\n#endif",
             "int f(void) { return blue + get_red(); }"},
        Case{"Shadowing", "extern int level;", "int f(void) { int level = 1; return level; }",
             "-Wshadow", "shadows a global"},
        Case{"Indentation",
             "#define TWO(a) a++; a++\nstatic inline int deep(int* p) { return p[0]; }",
             "int f(int a) {\n  if (a)\n    a++;\n    a++;\n  if (a) TWO(a);\n  return a;\n}", "",
             "multistatement-macros"},
        Case{"FallingThrough",
             "static inline int f(int a) {\n  switch (a) {\n  case 0: a++; /* fall through */\n#if "
             "1\n  case 1: a++;\n#endif\n"
             "  /* fall through */\n  default: return a;\n  }\n}",
             "int g(int a) { return f(a); }", "-Wextra", "may fall through"},
        Case{"StaticInUnusedCode",
             "static int counter;\nstatic inline int next(void) { return ++counter; }", ""},
        Case{"StaticFunctionInUnusedCode",
             "static int base(int n) { return n ? base(n - 1) : 0; }\nstatic inline int a(void) { "
             "return base(1); }\n"
             "static inline int b(void) { return base(2); }",
             ""},
        Case{"Deallocator", "#include <stdio.h>", "int f(FILE* p) { fclose(p); return ferror(p); }",
             "", "use-after-free"},
        Case{"VectorMaths", "#include <math.h>",
             "void f(float* restrict a, float* b) { for (int i = 0; i < 64; i++) a[i] = sin(b[i]); "
             "}",
             "-O3 -ffast-math"},
        Case{"SmallAllocation",
             "struct big { long a[8]; };\nstruct ops { void (*take)(struct big*); };",
             "void f(struct ops* o) { o->take(__builtin_malloc(8)); }", "-std=gnu17 -Wextra",
             "alloc-size"},
        Case{"PackedMember",
             "struct big { long a[8]; };\nvoid take(struct big*);\nstruct __attribute__((packed)) "
             "p { char c; int k; };",
             "void f(struct p* q) { take((void*)&q->k); }", "-std=gnu17", "packed member"},
        Case{"StandardAttributes",
             "struct in { int x; };\nstruct out { struct in* in; };\n[[nodiscard]] int g(struct "
             "out*);\n"
             "[[gnu::used]] static inline int h [[maybe_unused]] (void) { return 1; }",
             "int f(struct out* o) { return o->in->x; }", "-std=gnu17"},
        Case{"OldStyleThroughout",
             "struct in { int x; };\nstruct out { struct in* in; };\n"
             "#define F(n) int f##n(p, q, r) struct out *p, *q, *r; { return p == q || q == r; }\n"
             "#define G(n) F(n##0) F(n##1) "
             "F(n##2)\nG(1)\nG(2)\nG(3)\nG(4)\nG(5)\nG(6)\nG(7)\nG(8)\nG(9)\n"
             "F(a)\nF(b)\nF(c)\nF(d)\nF(e)\nF(f)\nF(g)\nF(h)\nF(i)",
             "int f(struct out* o) { return o->in->x; }", "-std=gnu17"},
        Case{"Deprecated", "struct __attribute__((deprecated)) old { int i; };", "struct old* p;",
             "-std=gnu17", "deprecated"},
        Case{"NothingLeft", "long other(void);", "", "-pedantic"}),
    kByName);

class HiddenFaultTest : public DroppingTest {};

// Each header is clean alone, and so is vetted.
TEST_P(HiddenFaultTest, IsStillReported) {
  compile("a");
  EXPECT_THAT(messages_, HasSubstr(GetParam().message));
  EXPECT_NE(messages_, "");
}

INSTANTIATE_TEST_SUITE_P(
    , HiddenFaultTest,
    testing::Values(
        Case{"ConflictBefore", "int f(void);", "long f;\n#include \"a.h\"", "", "different kind"},
        Case{"ConflictAfter", "int f(void);", "#include \"a.h\"\nlong f;", "", "different kind"},
        Case{"OtherKindOfTag", "struct s;\nstruct t { struct s* p; };",
             "union s;\n#include \"a.h\"", "", "wrong kind of tag"},
        Case{"DefinedTwice", "struct s { int i; };", "#include \"a.h\"\n#include \"a.h\"",
             "-std=gnu17", "redefinition"},
        Case{"ExternInBody", "static inline int f(void) { extern int v; return v; }",
             "#include \"a.h\"\nlong v;", "", "conflicting"},
        Case{"CallDeclares", "static inline int f(void) { int g(int); return g(1); }",
             "#include \"a.h\"\nlong g;", "", "different kind"},
        Case{"Shadowed", "static inline int f(int level) { return level; }",
             "int level;\n#include \"a.h\"", "-Wshadow", "shadows"},
        Case{"Macro", "static inline int f(int size) { return size; }",
             "#define size 4\n#include \"a.h\"", "", "expected"},
        Case{"MacroRedefined", "#define SIZE 1", "#define SIZE 2\n#include \"a.h\"", "",
             "redefined"},
        Case{"Undefined", "#ifdef STRICT\n#if LEVEL\n#endif\n#endif",
             "#define STRICT\n#include \"a.h\"", "-Wundef", "LEVEL"},
        Case{"Pragma", "static inline int f(int unused) { return 0; }",
             "#pragma GCC diagnostic error \"-Wunused-parameter\"\n#include \"a.h\"", "",
             "unused parameter"},
        Case{"PackedAssertion",
             "struct s { char c; int i; };\n_Static_assert(sizeof(struct s) == 8, \"\");",
             "#pragma pack(1)\n#include \"a.h\"", "", "static assertion"},
        Case{"PackedElsewhere",
             "#ifdef LATER\n#pragma pack(push, 1)\n#endif\nstruct s { char c; int i; };\n#ifdef "
             "LATER\n#pragma pack(pop)\n#endif\n"
             "_Static_assert(sizeof(struct s) == 8, \"\");",
             "#define LATER\n#include \"a.h\"", "", "static assertion"},
        Case{"AllocationInUnusedCode",
             "#ifndef N\n#define N 1\n#endif\nstruct big { long a[N]; };\nvoid take(struct big*);\n"
             "static inline void f(void) { take(__builtin_malloc(8)); }",
             "#define N 8\n#include \"a.h\"", "-Wextra", "alloc-size"},
        Case{"CountedAssertion", "_Static_assert(__COUNTER__ == 0, \"\");",
             "int v = __COUNTER__;\n#include \"a.h\"", "", "static assertion"},
        Case{"IncompleteBehindMember",
             "struct a { struct b* next; };\n#ifndef LATER\nstruct b { int n; };\n#endif\n"
             "static inline int f(struct a* p) { return p->next->n; }",
             "#define LATER\n#include \"a.h\"", "", "undefined type"},
        Case{"NewInParameters", "#ifndef LATER\nstruct s;\n#endif\nint f(struct s*);",
             "#define LATER\n#include \"a.h\"", "", "parameter list"},
        Case{"NeverDefined",
             "static inline int f(void);\n#ifndef LATER\nstatic inline int f(void) { return 1; "
             "}\n#endif",
             "#define LATER\n#include \"a.h\"", "", "never defined"},
        Case{"HintOnSpelling", "int colour(void);",
             "#include \"a.h\"\nint f(void) { return color(); }", "-std=gnu17 -fpermissive",
             "did you mean"}),
    kByName);

}  // namespace
}  // namespace mlwrap
