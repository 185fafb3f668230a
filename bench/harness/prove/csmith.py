"""Csmith's random programs, which are free of undefined behaviour and print a checksum."""

import functools
import random
from collections.abc import Sequence
from pathlib import Path

from ..fetch import install_packages
from ..shell import capture
from .behaviour import OUTCOMES, Program
from .compilers import Compiler
from .part import Case, Part, Selection, Verdict

DEFAULT_COUNT = 2000
# About a third of the default size.
_SHAPE = ("--max-funcs", "3", "--max-block-depth", "4")
# A program that ends at all nearly always does so within milliseconds.
_CPU_SECONDS = 1


def _cases(selection: Selection) -> list[Case]:
    install_packages(["csmith", "libcsmith-dev"])
    seeds = random.Random(selection.seed).sample(range(2**31), selection.count or DEFAULT_COUNT)
    return [Case(f"seed-{seed}", functools.partial(_judge, seed)) for seed in seeds]


def _judge(seed: int, variants: Sequence[Compiler], folder: Path) -> list[Verdict]:
    source = folder / "program.c"
    source.write_bytes(capture(["csmith", "--seed", str(seed), *_SHAPE], cwd=folder))
    program = Program(source, ["-O2", "-w", "-I/usr/include/csmith"], _CPU_SECONDS)
    return program.judge(variants, folder)


PART = Part("csmith", "Each program must print the checksum of its plain `gcc -O2` build.",
            ("fast", "balanced"), OUTCOMES, _cases)
