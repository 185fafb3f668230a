"""Compiles units with plain g++ and through mlwrap, and compares their cost and results."""

import contextlib
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cache.tools import MlwrapTool, Tool, Toolbox
from ..cache.units import Unit
from ..shell import BenchError, run_timed

_COUNTERS = ("precompiled", "precompiles", "tuned", "retries")
_POLL_SECONDS = 0.2
_IDLE_MS = 5  # in one poll


@dataclass(frozen=True)
class Seconds:
    """CPU time."""

    plain: float = 0
    wrapped: float = 0
    afterwards: float = 0  # by the wall, for precompiling once the build has ended

    def __add__(self, other: "Seconds") -> "Seconds":
        return Seconds(self.plain + other.plain, self.wrapped + other.wrapped,
                       self.afterwards + other.afterwards)

    def speed_up(self) -> str:
        return f"{self.plain / self.wrapped:.2f}x"


def counter_columns(tool: MlwrapTool) -> dict[str, str]:
    counts = tool.counts()
    return {name.capitalize(): str(counts.get(name, 0)) for name in _COUNTERS}


class Race:
    """One mlwrap state, which starts empty."""

    def __init__(self, tools: Toolbox, name: str, *, wrapped_first: bool = False) -> None:
        self.tool = tools.mlwrap(name, MLWRAP_IDLE_SECONDS="3600")
        self.tool.start_daemon()
        self._daemon = self.tool.ask("daemon", "status")["pid"]
        self._laps = itertools.count(wrapped_first)

    def lap(self, units: Sequence[Unit]) -> Seconds:
        """Raises unless all miss and agree with g++. The counters then cover this lap alone."""
        self.tool.zero_counts()
        total = Seconds()
        with self._building():
            for turn, unit in enumerate(units, start=next(self._laps)):
                total += self._compile_twice(unit, wrapped_first=turn % 2 == 1)
        self.tool.require("misses", len(units) + 1)
        return total + Seconds(afterwards=self._finish_precompiling())

    @contextlib.contextmanager
    def _building(self) -> Iterator[None]:
        """Holds a compile open, or the daemon would take g++'s turns for the build's end."""
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(f"{folder}/held.s.in")
            Path(folder, "held.S").write_text('#include "held.s.in"\n')
            with subprocess.Popen([*self.tool.launcher, "gcc", "-c", "held.S"], cwd=folder,
                                  env=self.tool.environment()), open(f"{folder}/held.s.in", "w"):
                yield

    def _finish_precompiling(self) -> float:
        before = self.tool.counts()["compile_us"]
        while self.tool.ask("daemon", "status")["pending_precompiles"]:
            time.sleep(_POLL_SECONDS)
        return float(self.tool.counts()["compile_us"] - before) / 1e6

    def _compile_twice(self, unit: Unit, wrapped_first: bool) -> Seconds:
        plain = Tool()
        order = (self.tool, plain) if wrapped_first else (plain, self.tool)
        seconds, outputs = {}, {}
        before = self._daemon_ms()
        for tool in order:
            seconds[tool], outputs[tool] = _compile(tool, unit)
        for name, expected in outputs[plain].items():
            if outputs[self.tool][name] != expected:
                raise BenchError(f"{unit.source}: the {name} differ from plain g++'s")
        return Seconds(seconds[plain], seconds[self.tool] + (self._idle_ms() - before) / 1000)

    def _idle_ms(self) -> float:
        """Waits for whatever the daemon does after a call has returned."""
        earlier = self._daemon_ms()
        while True:
            time.sleep(_POLL_SECONDS)
            later = self._daemon_ms()
            if abs(later - earlier) < _IDLE_MS:
                return later
            earlier = later

    def _daemon_ms(self) -> float:
        return self.tool.daemon_cpu_ms() + _descendants_ms(self._daemon)


def _compile(tool: Tool, unit: Unit) -> tuple[float, dict[str, list[bytes]]]:
    """Raises if the compile fails."""
    unit.clean()
    with tempfile.NamedTemporaryFile() as log:
        cost = run_timed([*tool.launcher, *unit.argv], unit.folder, {**unit.env, **tool.settings},
                         Path(log.name))
        messages = log.read()
    for path in (unit.object, *unit.dependency_files):
        if not path.exists():
            raise BenchError(f"{unit.source}: {path.name} was not written")
    return cost.cpu_seconds, {"messages": [messages],
                              "dependencies": [path.read_bytes() for path in unit.dependency_files]}


def _descendants_ms(pid: int, *, itself: bool = False) -> float:
    """The CPU time of the living ones, and of those that were waited for."""
    process = Path(f"/proc/{pid}")
    try:
        user, system, *waited = map(int, (process / "stat").read_text().rpartition(")")[2]
                                    .split()[11:15])
        children = [int(child) for listing in process.glob("task/*/children")
                    for child in listing.read_text().split()]
    except OSError:  # it has just ended
        return 0
    ticks = sum(waited) + (user + system if itself else 0)
    return (ticks * 1000 / os.sysconf("SC_CLK_TCK")
            + sum(_descendants_ms(child, itself=True) for child in children))
