"""What a part provides: cases, and a way to judge one."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .compilers import Compiler


@dataclass(frozen=True)
class Verdict:
    variant: str
    outcome: str  # the column that counts it
    detail: str = ""


FAULT = "Faults"
SKIPPED = "Skipped"


@dataclass(frozen=True)
class Case:
    name: str
    # Takes mlwrap's variants and an empty folder. Cases are judged on several threads.
    judge: Callable[[Sequence[Compiler], Path], list[Verdict]]


@dataclass(frozen=True)
class Selection:
    work: Path
    count: int | None
    seed: int

    def among(self, cases: Sequence[Case]) -> list[Case]:
        """Shuffled, so that an interrupted run is a fair sample too."""
        return random.Random(self.seed).sample(cases, len(cases))[:self.count]


@dataclass(frozen=True)
class Part:
    name: str
    description: str
    variants: tuple[str, ...]
    outcomes: tuple[str, ...]  # besides FAULT and SKIPPED
    cases: Callable[[Selection], list[Case]]
