"""The ways to compile a project."""

import enum
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from .shell import BenchError
from .workspace import absolute_path


class Launcher(enum.Enum):
    NONE = enum.auto()
    CCACHE = enum.auto()
    MLWRAP = enum.auto()


@dataclass(frozen=True)
class Variant:
    name: str  # also names its folders
    launcher: Launcher = Launcher.NONE
    level: str | None = None  # replaces the run's -O flag
    policy: str | None = None
    profiled: bool = False
    modes: Path | None = None
    model: Path | None = None
    worth: float | None = None  # scales what the shipped model takes run time to be worth
    sample: int | None = None

    @property
    def wrapped(self) -> bool:
        return self.launcher is Launcher.MLWRAP


BASELINE = Variant("gcc")
VARIANTS = {variant.name: variant for variant in (
    BASELINE,
    Variant("ccache", Launcher.CCACHE),
    Variant("O1", level="-O1"),
    Variant("Og", level="-Og"),
    Variant("exact", Launcher.MLWRAP, policy="exact"),
    Variant("full", Launcher.MLWRAP, policy="full"),
    Variant("model", Launcher.MLWRAP, policy="balanced"),
    Variant("profile", Launcher.MLWRAP, policy="balanced", profiled=True),
    Variant("fast", Launcher.MLWRAP, policy="fast"),
)}


def parse_variants(text: str) -> list[Variant]:
    """Reads a comma-separated list. The baseline always comes first, named or not."""
    return list(dict.fromkeys([BASELINE, *map(_parse_variant, text.split(","))]))


def _parse_variant(name: str) -> Variant:
    if name in VARIANTS:
        return VARIANTS[name]
    if re.fullmatch(r"worth:\d+(\.\d+)?", name):
        return Variant(name.replace(":", "-"), Launcher.MLWRAP, policy="balanced",
                       worth=float(name.removeprefix("worth:")))
    if not name.startswith("modes:"):
        raise BenchError(f"unknown variant {name!r}: choose from {', '.join(VARIANTS)}, "
                         "worth:FACTOR and modes:FOLDER")
    folder = absolute_path(name.removeprefix("modes:")).resolve()
    if not folder.is_dir():
        raise BenchError(f"{folder} is not a folder")
    tag = hashlib.sha256(bytes(folder)).hexdigest()[:4]  # two folders may share their last name
    return Variant(f"modes-{folder.name}-{tag}", Launcher.MLWRAP, policy="balanced", modes=folder)
