"""One input, in a folder with a daemon of its own."""

import contextlib
import json
import os
import shlex
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..mlwrap import Mlwrap
from ..shell import capture, clean_environment, remove
from . import capped
from .capped import Aborted, Outcome

SOURCE = "a.c"
COMPILE = f"gcc -O2 -c {SOURCE}"
# mlwrap stores nothing that was made from a file that has only just changed.
_SETTLING_SECONDS = 0.05


@dataclass(frozen=True)
class Input:
    files: Mapping[str, str | int]  # a number is the size of a file of zeros
    command: str = COMPILE  # what follows `mlwrap`
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_compile(self) -> bool:
        return self.command.startswith(("gcc ", "g++ "))


class Trial:
    def __init__(self, mlwrap: Mlwrap, folder: Path, given: Input) -> None:
        self._mlwrap = mlwrap
        self._folder = folder
        self._given = given
        self._words = shlex.split(given.command)
        self._state = folder / "state"
        self._env = {name: value for name, value in clean_environment().items()
                     if not name.startswith("MLWRAP_")}
        self._env |= {"MLWRAP_DIR": str(self._state), "XDG_CONFIG_HOME": str(self._state)}
        self._daemon: int | None = None

    @contextlib.contextmanager
    def opened(self) -> Iterator["Trial"]:
        remove(self._folder)
        self._state.mkdir(parents=True)
        try:
            if self._given.is_compile:
                self._warm_up()
            self._write_files()
            yield self
        finally:
            self._mlwrap.stop_daemon(self._state)

    def plain(self) -> Outcome:
        try:
            return capped.run(self._words, self._folder, self._env)
        except Aborted as error:
            raise Aborted(f"the plain compiler was {error}") from error

    def wrapped(self) -> Outcome:
        return capped.run([self._mlwrap.program, *self._words], self._folder,
                          self._env | self._settings(), self._daemon)

    def edit_source(self) -> None:
        with (self._folder / SOURCE).open("a") as source:
            source.write("int edited;\n")
        time.sleep(_SETTLING_SECONDS)

    def counters(self) -> set[str]:
        """The names of the counts and reasons that are above zero."""
        stats = self._json("stats")
        for reasons in [value for value in stats.values() if isinstance(value, dict)]:
            stats |= reasons
        return {name for name, count in stats.items() if isinstance(count, int) and count > 0}

    def explanation(self) -> str:
        return self._mlwrap.call(self._state, "explain", self._folder / SOURCE)

    def _warm_up(self) -> None:
        """Gets the daemon's start and the probes of the compiler out of the way."""
        (self._state / "warm.c").write_text("int warm(int x) { return x + 1; }\n")
        capture([self._mlwrap.program, self._words[0], "-O2", "-c", "warm.c"], self._state,
                self._env | {"MLWRAP_SLICE": "always"})
        self._mlwrap.call(self._state, "stats", "--zero")
        self._daemon = self._json("daemon", "status")["pid"]

    def _settings(self) -> dict[str, str]:
        # With no samples, every function is given a mode.
        settings = {"slice": "always", "sample": "0", **self._given.settings}
        return {f"MLWRAP_{name.upper()}": value for name, value in settings.items()}

    def _write_files(self) -> None:
        settings = (f"{name}={shlex.quote(value)}" for name, value in self._settings().items())
        again = f'{" ".join(settings)} mlwrap {self._given.command}\n'
        (self._folder / "again.sh").write_text(again)
        for name, contents in self._given.files.items():
            path = self._folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(contents if isinstance(contents, str) else "")
            if isinstance(contents, int):
                os.truncate(path, contents)
        time.sleep(_SETTLING_SECONDS)

    def _json(self, *command: str) -> Any:
        return json.loads(self._mlwrap.call(self._state, *command, "--json"))
