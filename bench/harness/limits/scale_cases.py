"""The kinds of input that grow."""

from .inputs import (PROFILE_HEADER, block, each, evaluation, nested, rows, strings, training, tree,
                     unit, with_options, with_pins, with_profile)
from .scale import Scale
from .trial import Input

_SLICED = ("sliced", "tuned", "hits")


def _functions(count: int) -> str:
    return each(count, "int f@(int x) { return x * @; }")


def _body(statements: str, header: str = "") -> Input:
    return unit(f"int g(int); void h(int); extern int v[];\n{header}",
                f"int big(int x, int y) {{\n{statements}\nreturn x; }}")


def _headers(count: int, text: str, options: str = "") -> Input:
    return unit(each(count, '#include "h/@.h"'), options=options,
                files={f"h/{i}.h": text.replace("@", str(i)) for i in range(1, count + 1)})


def _folders(count: int) -> Input:
    return unit(each(20, "#include <@.h>"), options="@options",
                files={"options": each(count, "-Ii/@"),
                       **{f"i/{i}/other.h": "" for i in range(1, count)},
                       **{f"i/{count}/{i}.h": f"int d{i}(void);\n" for i in range(1, 21)}})


def _tables(count: int) -> Input:
    return unit("void use(const void *);",
                each(count, "static const int leaf@[] = {@};")
                + f"static const void *const middle[] = {{{each(count, 'leaf@', ',')}}};\n"
                + f"static const void *const top[] = {{{'middle,' * count}}};\n"
                + f"void uses(void) {{ {'use(top);' * (count // 10)} }}")


def _cxx_includes(count: int) -> Input:
    headers = {f"{i}.h": f"struct s{i} {{ int m; }};\n" for i in range(1, count + 1)}
    return Input({"a.cc": each(count, '#include "@.h"') + "\nint f(s1 s) { return s.m; }\n",
                  **headers}, "g++ -O2 -c a.cc", {"precompile": "always"})


def _modes(count: int) -> Input:
    return unit(files={"modes/modes.json": "{" + each(count, '"m@": ["f@"]', ",") + "}",
                       **{f"modes/m{i + 1}.hmod": "DCE.MAXPASS=1\n" for i in range(count)}},
                modes="modes")


CASES = (
    Scale("functions", 100, lambda n: unit(source=_functions(n))),
    Scale("statements in a function", 300, lambda n: _body(each(n, "x = g(x) + v[@];"))),
    Scale("branches in a function", 100, lambda n: _body(each(n, "if (g(@)) h(x);"))),
    Scale("cases of a switch", 200,
          lambda n: _body("switch (x) {" + each(n, "case @: return g(y + @);") + "}")),
    Scale("tests of one value", 100, lambda n: _body(
        "int s = 0; switch (g(x)) {" + each(n, "case @: h(@); s = @ * @; break;") + "}\n"
        + each(n, "if (s == @) h(@);"))),
    Scale("entries in tables of tables", 160, _tables),
    Scale("array elements", 20_000,
          lambda n: unit("int a[] = {" + each(n, "@", ",\n") + "};"), _SLICED),
    Scale("bytes in a line", 500_000,
          lambda n: unit(f'static const char *const s = "{"x" * n}";'), _SLICED),
    Scale("warnings", 300, lambda n: unit(source=each(n, "#warning number @"))),
    Scale("declarations", 10_000, lambda n: unit(each(n, "int d@(int, char *);")), _SLICED),
    Scale("enumerators", 10_000, lambda n: unit("enum e {" + each(n, "e@,") + "};"), _SLICED),
    Scale("chained typedefs", 1000,
          lambda n: unit("typedef int t0;\n" + each(n, "typedef t^ *t@;")), _SLICED),
    Scale("members with accessors", 200, lambda n: unit(
        "struct m { int x; }; struct s {" + each(n, "struct m *m@;") + "};\n"
        + each(n, "static inline void *get@(struct s *p) { return p->m@; }")), _SLICED),
    Scale("linked structures", 200, lambda n: unit(each(
        n, "struct s@ { struct s^ *parent; };\n"
           "static inline void *up@(struct s@ *p) { return p->parent; }")), _SLICED),
    Scale("headers", 500, lambda n: _headers(n, "#pragma once\nint d@(void);\n", "-MD"), _SLICED),
    Scale("headers that warn", 500, lambda n: _headers(n, "#warning old\n"), _SLICED),
    Scale("inclusions of one header", 500, lambda n: unit(
        each(n, '#define NAME d@\n#include "x.h"\n#undef NAME'),
        files={"x.h": "int NAME(void);\n" * 5}), _SLICED),
    Scale("-I folders", 200, _folders, _SLICED),
    Scale("-D options", 300, lambda n: unit(options=each(n, "-DM@=@", " ")), _SLICED),
    Scale("options in a response file", 2000, lambda n: with_options("-Wall\n" * n), _SLICED),
    Scale("chained macros", 5000, lambda n: unit(
        "#define M0 1\n" + each(n, "#define M@ M^"), f"int x = M{n};"), _SLICED),
    Scale("uses of a macro", 5000, lambda n: unit(
        "#define D(x) int d##x(void);\n" + each(n, "D(@)")), _SLICED),
    Scale("continued lines", 5000,
          lambda n: unit("#define M \\\n" + "\\\n" * n + "1"), _SLICED),
    Scale("nested #if", 10_000, lambda n: unit(nested(n, "#if 1\n", "", "#endif\n")), _SLICED),
    Scale("__has_attribute in a macro", 10, lambda n: unit(
        "#define HAS(x) __has_attribute(x)\n" + each(n, "#if HAS(a@)\n#endif")), _SLICED),
    Scale("leading includes in C++", 200, _cxx_includes, ("precompiled", "hits")),
    Scale("functions in a profile", 20_000,
          lambda n: with_profile(PROFILE_HEADER + each(n, "@ 100 file@.c:function@"))),
    Scale("pins", 20_000, lambda n: with_pins(f'{{"bare": {strings(n, "f@")}}}')),
    Scale("wildcard pins, and a tenth as many functions", 800, lambda n: with_pins(
        f'{{"bare": {strings(n, "dir@/*.c:g*")}}}', _functions(n // 10))),
    Scale("modes", 200, _modes),
    Scale("paths with a policy", 200, lambda n: unit(
        files={"mlwrap.json": '{"policy": {' + each(n, '"src/@.c": "fast"', ",") + "}}"})),
    Scale("names to import", 50_000, lambda n: Input(
        {"hot.txt": each(n, "function@")}, "profile import -o a.profile hot.txt")),
    Scale("training rows", 400, lambda n: training(rows(n))),
    Scale("trees", 500, lambda n: evaluation(tree(block(20)) * n)),
    Scale("nodes in a tree", 10_000, lambda n: evaluation(tree(block(n)))),
    Scale("nodes for a grammar", 10_000,
          lambda n: Input({"a.trees": tree(block(n))}, "features grammar a.trees")),
    Scale("features", 5000,
          lambda n: evaluation(tree(block(100)), each(n, "count(assign[1: *[bits<@]])"))),
)
