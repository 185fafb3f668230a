"""The pieces from which both parts make their inputs."""

import json
from collections.abc import Mapping

from ..workspace import CHECKOUT
from .trial import COMPILE, SOURCE, Input

FUNCTION = "int sum(int *p, int n) { int s = 0; while (n--) s += p[n]; return s; }\n"
PROFILE_HEADER = "mlwrap-profile 1\n"


def each(count: int, pattern: str, separator: str = "\n") -> str:
    """Repeats the pattern, with `@` as 1, 2, ... and `^` as the number before."""
    return separator.join(pattern.replace("@", str(i + 1)).replace("^", str(i))
                          for i in range(count))


def nested(depth: int, before: str, inside: str, after: str) -> str:
    return before * depth + inside + after * depth


def unit(header: str = "", source: str = "", options: str = "",
         files: Mapping[str, str | int] | None = None, **settings: str) -> Input:
    """A compile in which there is always a declaration to leave out, and a pass to skip."""
    return Input({"a.h": f"int unused(void);\n{header}\n",
                  SOURCE: f'#include "a.h"\n{source}\n{FUNCTION}', **(files or {})},
                 f"{COMPILE} {options}", settings)


def with_options(options: str, files: Mapping[str, str | int] | None = None) -> Input:
    return unit(options="@options", files={"options": options, **(files or {})})


def with_profile(profile: str | int, source: str = "") -> Input:
    return unit(source=source, files={"a.profile": profile}, profile="a.profile")


def with_pins(index: str | int, source: str = "") -> Input:
    return unit(source=source, files={"modes/modes.json": index}, modes="modes")


def strings(count: int, pattern: str) -> str:
    return "[" + each(count, json.dumps(pattern), ",") + "]"


def tree(node: str) -> str:
    return f'{{"mlwrap_tree":1,"function":"f","tree":["function",{{}},{node}]}}\n'


def block(statements: int) -> str:
    """Each statement uses the one before."""
    chain = each(statements, '["assign",{"id":@},["ssa_name",{"link":^,"bits":@}]]', ",")
    return f'["block",{{"id":0}},["statements",{{}},{chain}]]'


def evaluation(trees: str | int, features: str = "count(assign[user: *])") -> Input:
    return Input({"a.trees": trees, "a.features": features},
                 "features evaluate a.trees --from a.features")


def rows(count: int) -> str:
    """Real rows, repeated as further programs."""
    lines = (CHECKOUT / "predictor" / "gate.rows").read_text().splitlines()
    return "\n".join(lines[i % len(lines)] for i in range(count + 1)) + "\n"


def training(text: str | int) -> Input:
    return Input({"a.rows": text}, "train a.rows -o a.model")
