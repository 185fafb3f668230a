"""GCC's gcc.c-torture/execute: programs that abort if they were compiled wrongly."""

from pathlib import Path

from .behaviour import OUTCOMES, Program
from .part import Case, Part, Selection
from .testsuite import DIALECT, options_of, testsuite

_CPU_SECONDS = 5
# What the `.exp` file of each folder adds.
_FOLDER_OPTIONS = {
    "execute": (),
    "ieee": ("-fno-inline",),
    "builtins": ("-fno-tree-dse", "-fno-tree-loop-distribute-patterns", "-fno-tracer",
                 "-fno-ipa-ra", "-fno-inline-functions"),
}


def _cases(selection: Selection) -> list[Case]:
    root = testsuite(selection.work) / "gcc.c-torture" / "execute"
    tests = [test for pattern in ("*.c", "ieee/*.c", "builtins/*.c")
             for test in sorted(root.glob(pattern)) if not test.name.endswith("-lib.c")]
    return selection.among([Case(str(test.relative_to(root)), _program(test).judge)
                            for test in tests])


def _program(test: Path) -> Program:
    folder = test.parent
    helpers = [folder / f"{test.stem}-lib.c", folder / "lib" / "main.c"]
    return Program(test, ["-O2", "-w", *DIALECT, *_FOLDER_OPTIONS[folder.name], *options_of(test)],
                   _CPU_SECONDS, helpers if folder.name == "builtins" else ())


PART = Part("torture", "What links and passes with plain `gcc -O2` must do so through mlwrap.",
            ("fast", "balanced", "random"), OUTCOMES, _cases)
