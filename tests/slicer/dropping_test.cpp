// What a compile of the slice leaves out changes neither the object nor the messages.
#include "tests/support/slicing.h"

namespace mlwrap {
namespace {

struct DroppingCase {
  const char* name;
  const char* header;
  const char* source;
  const char* flags = "";
  // Part of what plain gcc says.
  const char* message = "";
};

class DroppingTest : public SlicingSandbox, public testing::WithParamInterface<DroppingCase> {
 protected:
  void SetUp() override {
    SlicingSandbox::SetUp();
    flags_ += std::string(" ") + GetParam().flags;
    write("a.h", std::string("long spare(void);\n") + GetParam().header + "\n");
    write("a.c", std::string(GetParam().source) + "\n");
    SKIP_FOR_ANOTHER_COMPILER_IF(
        !sh("echo '#include \"a.h\"\nint vetted;' | gcc -fsyntax-only -x c - " + flags_)
             .err.empty());
    vet("#include \"a.h\"");
  }
};

class SameObjectTest : public DroppingTest {};

TEST_P(SameObjectTest, ComesFromTheSlice) {
  write("a.c", "#include \"a.h\"\n" + read("a.c"));
  EXPECT_EQ(compile("a"), Way::sliced) << ok("mlwrap explain a.c");
  EXPECT_EQ(status_, 0);
  SKIP_FOR_ANOTHER_COMPILER_IF(!messages_.contains(GetParam().message));
  EXPECT_THAT(messages_, HasSubstr(GetParam().message));
  const Json declarations = explain("a.c")["slice"]["declarations"];
  EXPECT_LT(declarations["compiled"], declarations["whole"]);
}

INSTANTIATE_TEST_SUITE_P(
    , SameObjectTest,
    testing::Values(
        DroppingCase{
            "Emitters",
            "int tentative;\nint defined(void) { return 1; }\nextern int given = 2;\nasm(\".byte "
            "7\");\n"
            "static inline __attribute__((used)) int kept(void) { return 3; }\n"
            "static inline __attribute__((constructor)) void early(void) { tentative++; }",
            "", "-w"},
        DroppingCase{"LocalStatics",
                     "static inline void f(void) { static int a __attribute__((used)) = 1; }\n"
                     "static inline int g(void) { static volatile int b = 2; return b; }\n"
                     "static inline int h(void) { static int c = 3; return c; }",
                     "", "-O0"},
        DroppingCase{"InlineBecomesExternal", "inline int f(void) { return 1; }",
                     "extern int f(void);"},
        DroppingCase{
            "OldInline",
            "inline int f(void) { return 1; }\nint old(a, g) int a; int g(); { return g(a); }", "",
            "-std=gnu89"},
        DroppingCase{"Aliases",
                     "static inline int target(void) { return 1; }\nint other(void) "
                     "__attribute__((alias(\"tar\" \"get\")));\n"
                     "static inline int soft(void) { return 2; }\n#pragma weak gentle = soft",
                     ""},
        DroppingCase{
            "RenamedBuiltin",
            "void* memcpy(void*, const void*, unsigned long) asm(\"my_copy\");\nchar* "
            "stpcpy(char*, const char*);",
            "struct big { char b[90000]; };\nvoid f(struct big* a, struct big* b) { *a = *b; }\n"
            "unsigned long g(char* a, char* b) { __builtin_strcpy(a, b); return "
            "__builtin_strlen(a); }"},
        DroppingCase{"HiddenBuiltin",
                     "#pragma GCC visibility push(hidden)\ndouble cbrt(double);\ndouble "
                     "sqrt(double);\n#pragma GCC visibility pop",
                     "double f(double x) { return __builtin_pow(x, 1. / 3); }",
                     "-fPIC -fno-plt -ffast-math"},
        DroppingCase{"ReservedRegister", "register long pinned asm(\"rbx\");",
                     "int g(void);\nint f(int a) { return g() + a; }"},
        DroppingCase{
            "Packing",
            "#pragma pack(push, 1)\nstruct a { char c; int i; };\n#pragma pack(pop)\n#define PACK "
            "_Pragma(\"pack(2)\")\nPACK\n"
            "struct b { char c; int i; };",
            "int size = sizeof(struct a) * 100 + sizeof(struct b);"},
        DroppingCase{
            "Counter",
            "enum { first = __COUNTER__ };\nstatic inline int f(void) { return __COUNTER__ + "
            "__COUNTER__; }",
            "int next = __COUNTER__;"},
        DroppingCase{"LinesInHeaders",
                     "int unused(void);\n\nstatic inline int line(void) { return __LINE__ + "
                     "__builtin_LINE(); }",
                     "int f(void) { return line(); }"},
        DroppingCase{
            "PointersAlone",
            "struct inner { int i; };\nunion other { int j; };\nstruct outer { struct inner* p; "
            "int n; };\n"
            "int take(struct inner*, union other*);",
            "int f(struct outer* o) { return take(0, 0) + o->n; }", "-std=gnu17"},
        DroppingCase{
            "TypesBehindMembers",
            "struct c;\ntypedef struct c c_t;\nstruct b { c_t* (*get)(void); };\nstruct a { union "
            "{ struct b* next; }; };\n"
            "extern struct a* root;\nstruct c { char pad[40]; int n; };\nextern "
            "__typeof__(root->next) other;",
            "int f(void) { return root->next->get()->n + sizeof *other->get(); }", "-std=gnu17"},
        DroppingCase{
            "AliasingInC23",
            "struct a { int i; };\nstruct b { int j; };\nstruct both { struct a* p; };\nextern "
            "struct b** q;",
            "void* f(struct both* x, struct both* y) { *x = *y; *q = 0; return x->p; }"},
        DroppingCase{"Redefinitions",
                     "#define A 1\nenum { one = A };\n#undef A\n#define A 2\n#define B 3\n#undef B",
                     "int B = one + A;\n#ifdef A\nint c;\n#endif"},
        DroppingCase{
            "ReadThrice",
            "#ifdef X\nX(red)\nX(blue)\n#else\n#define X(n) enum { n };\n#include \"a.h\"\n#undef "
            "X\n"
            "#define X(n) int get_##n(void);\n#include \"a.h\"\n#endif",
            "int f(void) { return blue + get_red(); }"},
        DroppingCase{"Shadowing", "extern int level;",
                     "int f(void) { int level = 1; return level; }", "-Wshadow",
                     "shadows a global"},
        DroppingCase{
            "Indentation",
            "#define TWO(a) a++; a++\nstatic inline int deep(int* p) { return p[0]; }",
            "int f(int a) {\n  if (a)\n    a++;\n    a++;\n  if (a) TWO(a);\n  return a;\n}", "",
            "multistatement-macros"},
        DroppingCase{
            "FallingThrough",
            "static inline int f(int a) {\n  switch (a) {\n  case 0: a++; /* fall through */\n#if "
            "1\n  case 1: a++;\n#endif\n"
            "  /* fall through */\n  default: return a;\n  }\n}",
            "int g(int a) { return f(a); }", "-Wextra", "may fall through"},
        DroppingCase{"StaticInUnusedCode",
                     "static int counter;\nstatic inline int next(void) { return ++counter; }", ""},
        DroppingCase{
            "StaticFunctionInUnusedCode",
            "static int base(int n) { return n ? base(n - 1) : 0; }\nstatic inline int a(void) { "
            "return base(1); }\n"
            "static inline int b(void) { return base(2); }",
            ""},
        DroppingCase{"Deallocator", "#include <stdio.h>",
                     "int f(FILE* p) { fclose(p); return ferror(p); }", "", "use-after-free"},
        DroppingCase{
            "VectorMaths", "#include <math.h>",
            "void f(float* restrict a, float* b) { for (int i = 0; i < 64; i++) a[i] = sin(b[i]); "
            "}",
            "-O3 -ffast-math"},
        DroppingCase{"SmallAllocation",
                     "struct big { long a[8]; };\nstruct ops { void (*take)(struct big*); };",
                     "void f(struct ops* o) { o->take(__builtin_malloc(8)); }",
                     "-std=gnu17 -Wextra", "alloc-size"},
        DroppingCase{
            "PackedMember",
            "struct big { long a[8]; };\nvoid take(struct big*);\nstruct __attribute__((packed)) "
            "p { char c; int k; };",
            "void f(struct p* q) { take((void*)&q->k); }", "-std=gnu17", "packed member"},
        DroppingCase{
            "StandardAttributes",
            "struct in { int x; };\nstruct out { struct in* in; };\n[[nodiscard]] int g(struct "
            "out*);\n"
            "[[gnu::used]] static inline int h [[maybe_unused]] (void) { return 1; }",
            "int f(struct out* o) { return o->in->x; }", "-std=gnu17"},
        DroppingCase{
            "OldStyleThroughout",
            "struct in { int x; };\nstruct out { struct in* in; };\n"
            "#define F(n) int f##n(p, q, r) struct out *p, *q, *r; { return p == q || q == r; }\n"
            "#define G(n) F(n##0) F(n##1) "
            "F(n##2)\nG(1)\nG(2)\nG(3)\nG(4)\nG(5)\nG(6)\nG(7)\nG(8)\nG(9)\n"
            "F(a)\nF(b)\nF(c)\nF(d)\nF(e)\nF(f)\nF(g)\nF(h)\nF(i)",
            "int f(struct out* o) { return o->in->x; }", "-std=gnu17"},
        DroppingCase{"Deprecated", "struct __attribute__((deprecated)) old { int i; };",
                     "struct old* p;", "-std=gnu17", "deprecated"},
        DroppingCase{"NothingLeft", "long other(void);", "", "-pedantic"}),
    kByName);

class HiddenFaultTest : public DroppingTest {};

// Each header is clean alone, and so is vetted.
TEST_P(HiddenFaultTest, IsStillReported) {
  compile("a");
  SKIP_FOR_ANOTHER_COMPILER_IF(messages_.empty());
  EXPECT_THAT(messages_, HasSubstr(GetParam().message));
  EXPECT_NE(messages_, "");
}

INSTANTIATE_TEST_SUITE_P(
    , HiddenFaultTest,
    testing::Values(
        DroppingCase{"ConflictBefore", "int f(void);", "long f;\n#include \"a.h\"", "",
                     "different kind"},
        DroppingCase{"ConflictAfter", "int f(void);", "#include \"a.h\"\nlong f;", "",
                     "different kind"},
        DroppingCase{"OtherKindOfTag", "struct s;\nstruct t { struct s* p; };",
                     "union s;\n#include \"a.h\"", "", "wrong kind of tag"},
        DroppingCase{"DefinedTwice", "struct s { int i; };", "#include \"a.h\"\n#include \"a.h\"",
                     "-std=gnu17", "redefinition"},
        DroppingCase{"ExternInBody", "static inline int f(void) { extern int v; return v; }",
                     "#include \"a.h\"\nlong v;", "", "conflicting"},
        DroppingCase{"CallDeclares", "static inline int f(void) { int g(int); return g(1); }",
                     "#include \"a.h\"\nlong g;", "", "different kind"},
        DroppingCase{"Shadowed", "static inline int f(int level) { return level; }",
                     "int level;\n#include \"a.h\"", "-Wshadow", "shadows"},
        DroppingCase{"Macro", "static inline int f(int size) { return size; }",
                     "#define size 4\n#include \"a.h\"", "", "expected"},
        DroppingCase{"MacroRedefined", "#define SIZE 1", "#define SIZE 2\n#include \"a.h\"", "",
                     "redefined"},
        DroppingCase{"Undefined", "#ifdef STRICT\n#if LEVEL\n#endif\n#endif",
                     "#define STRICT\n#include \"a.h\"", "-Wundef", "LEVEL"},
        DroppingCase{"Pragma", "static inline int f(int unused) { return 0; }",
                     "#pragma GCC diagnostic error \"-Wunused-parameter\"\n#include \"a.h\"", "",
                     "unused parameter"},
        DroppingCase{"PackedAssertion",
                     "struct s { char c; int i; };\n_Static_assert(sizeof(struct s) == 8, \"\");",
                     "#pragma pack(1)\n#include \"a.h\"", "", "static assertion"},
        DroppingCase{
            "PackedElsewhere",
            "#ifdef LATER\n#pragma pack(push, 1)\n#endif\nstruct s { char c; int i; };\n#ifdef "
            "LATER\n#pragma pack(pop)\n#endif\n"
            "_Static_assert(sizeof(struct s) == 8, \"\");",
            "#define LATER\n#include \"a.h\"", "", "static assertion"},
        DroppingCase{
            "AllocationInUnusedCode",
            "#ifndef N\n#define N 1\n#endif\nstruct big { long a[N]; };\nvoid take(struct big*);\n"
            "static inline void f(void) { take(__builtin_malloc(8)); }",
            "#define N 8\n#include \"a.h\"", "-Wextra", "alloc-size"},
        DroppingCase{"CountedAssertion", "_Static_assert(__COUNTER__ == 0, \"\");",
                     "int v = __COUNTER__;\n#include \"a.h\"", "", "static assertion"},
        DroppingCase{"IncompleteBehindMember",
                     "struct a { struct b* next; };\n#ifndef LATER\nstruct b { int n; };\n#endif\n"
                     "static inline int f(struct a* p) { return p->next->n; }",
                     "#define LATER\n#include \"a.h\"", "", "undefined type"},
        DroppingCase{"NewInParameters", "#ifndef LATER\nstruct s;\n#endif\nint f(struct s*);",
                     "#define LATER\n#include \"a.h\"", "", "parameter list"},
        DroppingCase{
            "NeverDefined",
            "static inline int f(void);\n#ifndef LATER\nstatic inline int f(void) { return 1; "
            "}\n#endif",
            "#define LATER\n#include \"a.h\"", "", "never defined"},
        DroppingCase{"HintOnSpelling", "int colour(void);",
                     "#include \"a.h\"\nint f(void) { return color(); }", "-std=gnu17 -fpermissive",
                     "did you mean"}),
    kByName);

}  // namespace
}  // namespace mlwrap
