"""The launchers under comparison, each with a state folder of its own."""

import contextlib
import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..mlwrap import Mlwrap
from ..shell import BenchError, Env, capture, clean_environment, remove


class Tool:
    """Runs the compiler as it is."""

    def __init__(self, *launcher: Path, **settings: str) -> None:
        self.launcher = [str(word) for word in launcher]
        self.settings: Env = settings

    def environment(self) -> Env:
        return {**clean_environment(), **self.settings}

    def start_daemon(self) -> None:
        """Does nothing if it runs already."""

    def daemon_cpu_ms(self) -> float:
        """A running total, once `start_daemon` has been called."""
        return 0.0

    def zero_counts(self) -> None:
        pass

    def require(self, outcome: str, calls: int) -> None:
        """Raises unless the calls since `zero_counts` were all "hits", or all "misses"."""


class CacheTool(Tool):
    def counts(self) -> dict[str, Any]:
        raise NotImplementedError

    def require(self, outcome: str, calls: int) -> None:
        counts = self.counts()
        counted = counts.get(outcome, 0)
        if counted != calls:
            raise BenchError(f"{self.launcher[0]} counts {counted} {outcome} in {calls} "
                             f"calls: {describe_counts(counts)}")

    def _call(self, *args: str | Path) -> str:
        return capture([*self.launcher, *args], env=self.environment()).decode()


class Ccache(CacheTool):
    def version(self) -> str:
        return self._call("--version").split()[2]

    def zero_counts(self) -> None:
        self._call("--zero-stats")

    def counts(self) -> dict[str, Any]:
        counts = {name: int(value)
                  for name, value in map(str.split, self._call("--print-stats").splitlines())}
        # A hit that needed the preprocessor is left out: it would flatter mlwrap.
        return counts | {"hits": counts["direct_cache_hit"], "misses": counts["cache_miss"]}


class MlwrapTool(CacheTool):
    def __init__(self, mlwrap: Mlwrap, state: Path, **settings: str) -> None:
        super().__init__(mlwrap.program, MLWRAP_DIR=str(state), **settings)
        self.state = state
        self._pid = 0

    def start_daemon(self) -> None:
        self._call("daemon", "start")
        self._pid = self.ask("daemon", "status")["pid"]

    def stop_daemon(self) -> None:
        """Returns once the uploads are finished."""
        self._call("daemon", "stop")

    def ask(self, *args: str | Path) -> dict[str, Any]:
        return dict(json.loads(self._call(*args, "--json")))

    def counts(self) -> dict[str, Any]:
        return self.ask("stats")

    def zero_counts(self) -> None:
        self._call("stats", "--zero")

    def daemon_cpu_ms(self) -> float:
        return _cpu_ms(self._pid)

    def courier_cpu_ms(self) -> float:
        """Covers all of the daemon's living children, once `start_daemon` has been called."""
        listings = Path(f"/proc/{self._pid}/task").glob("*/children")
        return sum(_cpu_ms(int(pid)) for listing in listings for pid in listing.read_text().split())

    def daemon_own_mb(self) -> float:
        """Leaves out mapped files such as the index, which the kernel can drop at any time."""
        status = Path(f"/proc/{self._pid}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


@dataclass(frozen=True)
class Toolbox:
    """Makes tools whose state starts empty, under a project's `folder`."""

    mlwrap_program: Mlwrap
    ccache_program: Path | None
    folder: Path
    cleanup: contextlib.ExitStack

    def mlwrap(self, name: str, **settings: str) -> MlwrapTool:
        state = self._empty(name)
        self.cleanup.callback(self.mlwrap_program.stop_daemon, state)
        return MlwrapTool(self.mlwrap_program, state, **settings)

    def ccache(self, **settings: str) -> Ccache | None:
        if not self.ccache_program:
            return None
        return Ccache(self.ccache_program, CCACHE_DIR=str(self._empty("ccache")), **settings)

    def discard(self, state: Path) -> None:
        self.mlwrap_program.stop_daemon(state)
        remove(state)

    def _empty(self, name: str) -> Path:
        state = self.folder / "state" / name
        self.discard(state)
        state.mkdir(parents=True)
        return state


@contextlib.contextmanager
def toolbox(mlwrap: Mlwrap, ccache: Path | None, folder: Path) -> Iterator[Toolbox]:
    """Afterwards stops the tools' daemons. Their state stays, for `mlwrap explain`."""
    with contextlib.ExitStack() as cleanup:
        yield Toolbox(mlwrap, ccache, folder, cleanup)


def describe_counts(counts: dict[str, Any]) -> str:
    """Lists those that are not zero."""
    described = {name: describe_counts(value) if isinstance(value, dict) else value
                 for name, value in counts.items()}
    return ", ".join(f"{name} ({value})" for name, value in described.items() if value)


def _cpu_ms(pid: int) -> float:
    # What clock_getcpuclockid gives on Linux. `daemon status` would charge for its own answer.
    clock = ~pid << 3 | 2
    try:
        return time.clock_gettime(clock) * 1000
    except OSError as error:
        raise BenchError(f"process {pid} has gone, so its CPU time is unknown") from error
