"""Records a project's compile commands from its own build, and samples them."""

import dataclasses
import os
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..shell import BenchError, Env, clean_environment, remove, say
from ..workspace import SHIMS
from .subjects import Subject
from .tree import Tree

# These name a job server and a recording that are gone when the command is replayed.
_NOT_REPLAYED = ("MAKEFLAGS", "MFLAGS", "RECORD_TO")


@dataclass(frozen=True)
class Unit:
    """One compile command. Relative paths start at `folder`."""

    source: str
    argv: tuple[str, ...]
    env: Env

    @property
    def folder(self) -> Path:
        return Path(self.env["PWD"])

    @property
    def object(self) -> Path:
        return self.folder / (self._value_of("-o") or Path(self.source).with_suffix(".o").name)

    @property
    def dependency_files(self) -> list[Path]:
        names = [self._value_of("-MF"), *(match[1] for word in self.argv
                                          if (match := re.fullmatch(r"-Wp,-MM?D,(.+)", word)))]
        return [self.folder / name for name in names if name]

    def clean(self) -> None:
        """Removes what the command writes, as `make clean` would."""
        for path in (self.object, *self.dependency_files):
            path.unlink(missing_ok=True)

    def stubbed(self) -> "Unit":
        """The same command on a source with next to nothing in it."""
        stub = str(SHIMS / "stub.c")
        return dataclasses.replace(
            self, source=stub,
            argv=tuple(stub if word == self.source else word for word in self.argv))

    def _value_of(self, option: str) -> str:
        return self.argv[self.argv.index(option) + 1] if option in self.argv else ""


def recorded_units(subject: Subject, work: Path, folder: Path) -> list[Unit]:
    """The recording and its tree stay in `folder` until the project's recipe changes."""
    commands, stamp = folder / "commands", folder / "recorded-by"
    tree = Tree(subject, folder / "recorded", [str(SHIMS / "record")], _minimal_environment())
    recipe = "\n".join((str(tree.path), subject.configure, subject.make))
    if not (stamp.exists() and stamp.read_text() == recipe):
        say(f"{subject.name}: recording the compile commands")
        remove(stamp)
        remove(commands)
        commands.mkdir()
        tree.configure_afresh(work)
        tree.run(subject.make, RECORD_TO=str(commands))
        stamp.write_text(recipe)
    units = sorted(map(_read_unit, commands.iterdir()), key=lambda unit: unit.object)
    if not units:
        raise BenchError(f"the build compiled nothing; see {tree.log}")
    return units


def sample(units: Sequence[Unit], count: int) -> list[Unit]:
    """Always the same, and with no source twice, since the second might hit in an empty cache."""
    distinct = list({(unit.folder / unit.source).resolve(): unit for unit in units}.values())
    random.Random(0).shuffle(distinct)
    return distinct[:count]


def _minimal_environment() -> Env:
    """Keeps the caller's own variables out of the recording."""
    return {"PATH": os.environ["PATH"], "LC_ALL": "C"}


def _read_unit(record: Path) -> Unit:
    source, count, *words = os.fsdecode(record.read_bytes()).split("\0")[:-1]
    argv, variables = words[:int(count)], words[int(count):]
    recorded = dict(variable.split("=", 1) for variable in variables)
    replayed = {name: value for name, value in recorded.items() if name not in _NOT_REPLAYED}
    return Unit(source, tuple(argv), clean_environment() | replayed)
