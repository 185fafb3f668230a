"""GCC's tests of warnings: the status and the messages must be plain gcc's."""

import dataclasses
import functools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..shell import Argv
from .compilers import PLAIN, Compiler
from .messages import differences, split
from .part import FAULT, Case, Part, Selection, Verdict
from .process import Ending
from .testsuite import DIALECT, options_of, testsuite

_PATTERNS = ("gcc.dg/W*.c", "gcc.dg/warn*.c", "gcc.dg/uninit*.c", "gcc.dg/nonnull*.c",
             "gcc.dg/builtin-*-chk*.c", "gcc.dg/tree-ssa/builtin-s*printf-warn*.c",
             "c-c++-common/W*.c")
_FATAL = ((), ("-Werror",))
_SAME = "Same messages"
_SILENT = "Both silent"
_ABSENT = "Optimiser's warning absent"
_ABSENT_AT_O0 = "Absent, though -O0 gives it"
# The assembler names the driver's temporary file.
_TEMPORARY = re.compile(r"\bcc\w{6}\.s\b")


def _cases(selection: Selection) -> list[Case]:
    root = testsuite(selection.work)
    tests = sorted({test for pattern in _PATTERNS for test in root.glob(pattern)})
    # Nothing is skipped at -O0, so a test that names no level gets -O2.
    return selection.among([
        Case(" ".join([str(test.relative_to(root)), *fatal]),
             functools.partial(_judge, ["-O2", *DIALECT, *options_of(test), *fatal, test]))
        for test in tests for fatal in _FATAL])


def _judge(args: Argv, variants: Sequence[Compiler], folder: Path) -> list[Verdict]:
    expected = _compile(PLAIN, args, folder)
    return [Verdict(variant.name,
                    *_compare(expected, _compile(variant, args, folder), args, folder))
            for variant in variants]


def _compile(compiler: Compiler, args: Argv, folder: Path) -> Ending:
    ending = compiler.call([*args, "-c", "-o", "test.o"], folder)
    return dataclasses.replace(ending, stderr=_TEMPORARY.sub("ccXXXXXX.s", ending.stderr))


def _lacking(actual: Ending, args: Argv, folder: Path) -> Counter[str]:
    """Plain gcc's headlines that `actual` has too few of: a late pass may repeat an early one."""
    return _headlines(_compile(PLAIN, args, folder)) - _headlines(actual)


def _headlines(ending: Ending) -> Counter[str]:
    return Counter(message.headline for message in split(ending.stderr))


def _compare(expected: Ending, actual: Ending, args: Argv, folder: Path) -> tuple[str, str]:
    if actual == expected:
        return _SAME if expected.stderr else _SILENT, ""
    if (actual.status, actual.stdout) != (expected.status, expected.stdout):
        return FAULT, f"{actual}\nwith plain gcc: {expected}"
    absent, added = differences(split(expected.stderr), split(actual.stderr))
    if added:
        return FAULT, f"added or changed:\n{added[0].text.rstrip()}"
    # Context that leads up to a note has no headline, and goes with the warning before it.
    absent = [message for message in absent if message.headline]
    if not absent:
        return FAULT, "a note is absent"
    front_end = _lacking(actual, [*args, "-fsyntax-only"], folder)
    for message in absent:
        if not message.is_warning or message.headline in front_end:
            return FAULT, f"absent:\n{message.text.rstrip()}"
    unoptimised = _lacking(actual, [*args, "-O0"], folder)
    plain_to_see = [message for message in absent if message.headline in unoptimised]
    options = sorted({message.option for message in plain_to_see or absent})
    return _ABSENT_AT_O0 if plain_to_see else _ABSENT, " ".join(options)


PART = Part("warnings",
            "Each test is compiled with and without `-Werror`. Only a warning that "
            "`-fsyntax-only` does not give may be absent.",
            ("fast", "balanced"), (_SAME, _SILENT, _ABSENT, _ABSENT_AT_O0), _cases)
