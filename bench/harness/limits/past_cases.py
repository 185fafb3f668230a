"""An input past each limit of docs/limits.md that one command can reach."""

from .inputs import (PROFILE_HEADER, block, each, evaluation, nested, rows, training, tree, unit,
                     with_options, with_pins, with_profile)
from .past import Past
from .trial import Input

_MIB = 1 << 20
_TOO_LARGE = 256 * _MIB + 1
_LARGER = "larger than the limit of 256 MiB"
_DEEP = 200_000
_DEEP_JSON = '{"bare": ' + nested(_DEEP, "[", "", "]") + "}"


def _expanded(macros: str, text: str) -> Input:
    """GCC leaves an unknown pragma alone, so only the slicer expands the text."""
    return unit(f"{macros}\n#pragma unknown {text}")


def _includes(depth: int) -> Input:
    return unit('#include "0.h"', files={f"{depth}.h": "", **{
        f"{i}.h": f'#include "{i + 1}.h"\n' for i in range(depth)}})


def _grammar(text: str) -> Input:
    return Input({"a.trees": tree(block(3)), "a.grammar": text},
                 "features generate a.trees --grammar a.grammar")


CASES = (
    Past("response file of 17 MiB", lambda: with_options(" " * 17 * _MIB),
         ("unsupported_option",)),
    Past("response file that names itself", lambda: with_options("@options"),
         ("unsupported_option",)),
    Past("source 5,000 folders deep", lambda: Input({}, f"gcc -c {'d/' * 5000}a.c")),
    Past("201 roots", lambda: with_options(each(201, "-I/missing/@")), ("misses",)),
    Past("input of over 256 MiB",
         lambda: unit(r'asm(".incbin \"big\", 0, 1");', files={"big": _TOO_LARGE}),
         ("too_large",)),
    Past("object of over 256 MiB", lambda: unit(f"char big[{_TOO_LARGE}] = {{1}};"),
         ("too_large",)),
    Past("195 nested includes", lambda: _includes(195), ("too many includes",)),
    Past("header that includes itself", lambda: unit('#include "a.h"'), ("too many includes",)),
    Past("2,001 nested calls of macros",
         lambda: _expanded("#define F(x) x", nested(2001, "F(", "1", ")")), ("nested too deeply",)),
    Past("200,000 nested calls of macros",
         lambda: _expanded("#define F(x) x", nested(_DEEP, "F(", "1", ")")), ("macros",)),
    Past("macros that double 40 times",
         lambda: _expanded("#define M0 1\n" + each(40, "#define M@ M^ M^"), "M40"),
         ("expand too far",)),
    Past("arguments that double 40 times",
         lambda: _expanded("#define F(x) x x", nested(40, "F(", "1", ")")), ("expand too far",)),
    Past("token that doubles 40 times",
         lambda: _expanded("#define P(x) x##x\n#define F(x) P(x)", nested(40, "F(", "a", ")")),
         ("too long",)),
    Past("over 2 million distinct tokens", lambda: _expanded("", each(2_100_000, "@", " ")),
         ("too many names",)),
    Past("#if 2,000 brackets deep", lambda: unit(f"#if {nested(2000, '(', '1', ')')}\n#endif"),
         ("an unusual #if",)),
    Past("200,000 nested __has_attribute",
         lambda: _expanded("", nested(_DEEP, "__has_attribute(", "cold", ")"))),
    Past("50,000 nested __VA_OPT__", lambda: unit(
        f"#define F(...) {nested(50_000, '__VA_OPT__(', '1', ')')}\nint x = F(1);",
        options="-Wfatal-errors -fno-diagnostics-show-caret")),
    Past("20,000 members with accessors", lambda: unit(
        "struct m { int x; }; struct s {" + each(20_000, "struct m *m@;") + "};\n"
        + each(20_000, "static inline void *get@(struct s *p) { return p->m@; }")),
        ("too entangled",)),
    Past("2,001 paths with a policy", lambda: unit(
        files={"mlwrap.json": '{"policy": {' + each(2001, '"src/@.c": "fast"', ",") + "}}"}),
        ("mlwrap.json", "2,000 keys")),
    Past("declarator 5,000 deep", lambda: unit(f"extern int {nested(5000, '(', 'x', ')')};"),
         ("Slice: needs",)),
    Past("settings of over 256 MiB", lambda: unit(files={"mlwrap.json": _TOO_LARGE}),
         ("mlwrap.json", _LARGER)),
    Past("settings 200,000 deep", lambda: unit(files={"mlwrap.json": _DEEP_JSON}),
         ("mlwrap.json", "32 deep")),
    Past("pins of over 256 MiB", lambda: with_pins(_TOO_LARGE), ("modes.json", _LARGER)),
    Past("pins 200,000 deep", lambda: with_pins(_DEEP_JSON), ("modes.json", "32 deep")),
    Past("unroll factor of 17",
         lambda: unit(files={"modes/default.hmod": "UNROLL.FACTOR=17"}, modes="modes"),
         ("default.hmod:1", "0 to 16")),
    Past("profile of over 256 MiB", lambda: with_profile(_TOO_LARGE), ("a.profile", _LARGER)),
    Past("70 MiB of blank lines as a profile", lambda: with_profile("\n" * 70 * _MIB),
         ("a.profile", "not a profile")),
    Past("model of over 256 MiB", lambda: Input({"a.model": _TOO_LARGE}, "model import a.model"),
         ("a.model", _LARGER)),
    Past("model 200,000 deep", lambda: Input({"a.model": _DEEP_JSON}, "model import a.model"),
         ("a.model", "32 deep")),
    Past("rows of over 256 MiB", lambda: training(_TOO_LARGE), ("a.rows", _LARGER)),
    Past("row of over 50,000 bytes",
         lambda: training(rows(0) + f'{{"symbol": "{"f" * 50_000}"}}'), ("a.rows:2", "bytes")),
    Past("row 24,000 deep", lambda: training(
        rows(0) + f'{{"a": {nested(24_000, "[", "", "]")}, "b": 1, "c": 1}}'), ("a.rows:2",)),
    Past("trees of over 256 MiB", lambda: evaluation(_TOO_LARGE), ("a.trees", _LARGER)),
    Past("tree 200,000 deep", lambda: evaluation(tree(nested(_DEEP, '["a",{},', "1", "]"))),
         ("a.trees:1", "200 deep")),
    Past("pattern 200,000 deep", lambda: evaluation(
        tree(block(3)), f"count({nested(_DEEP, '*[1: ', '*', ']')})"), ("a.features:1", "8 deep")),
    Past("grammar of depth 101", lambda: _grammar("depth 101"), ("a.grammar:1", "1 to 100")),
    Past("grammar that explodes",
         lambda: _grammar("depth 100\n{feature} ::= 99 {feature}{feature}\n{feature} ::= 1 x"),
         ("a.grammar", "explode")),
    Past("100,001 features", lambda: Input({"a.trees": ""}, "features generate a.trees -n 100001"),
         ("100000",)),
    Past("shared profile of 65 MiB", lambda: Input(
        {"a.profile": PROFILE_HEADER + "#" * 65 * _MIB}, "remote publish profile a.profile",
        {"remote": "file:///proc/self/cwd/team"}), ("64 MiB",)),
)
